/**
 * Finds the edits behind lines and commits, from git and the links. It reads no conversation.
 *
 * <p>May use the modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.trace;

import org.jspecify.annotations.NullMarked;
