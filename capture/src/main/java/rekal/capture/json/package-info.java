/**
 * JSON on Jackson's streaming parser: a forgiving tree, and a way to build only the parts of it that are wanted.
 *
 * <p>May use {@code capture}.
 */
@NullMarked
package rekal.capture.json;

import org.jspecify.annotations.NullMarked;
