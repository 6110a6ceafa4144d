/**
 * Decides when {@code rekal watch} captures.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.cli.watch;

import org.jspecify.annotations.NullMarked;
