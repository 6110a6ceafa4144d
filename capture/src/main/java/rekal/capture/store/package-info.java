/**
 * The folder in which rekal keeps everything for one repository. {@link rekal.capture.store.Store} names every path in
 * it, and orders its locks. The other classes write files so that a crash leaves the old content or the new.
 *
 * <p>May use {@code capture}, {@code capture.git} and {@code capture.session}.
 */
@NullMarked
package rekal.capture.store;

import org.jspecify.annotations.NullMarked;
