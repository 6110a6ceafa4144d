/**
 * Reads the repository's own commits, diffs and files, which the page shows beside the conversations.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.engine.source;

import org.jspecify.annotations.NullMarked;
