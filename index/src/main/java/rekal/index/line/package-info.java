/**
 * The index of the lines that commits added and removed, by their hashes. It tells without git which commit brought a line, and which
 * took it away. It can be deleted at any time.
 *
 * <p>May use {@code index.link}, {@code index.lucene}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.line;

import org.jspecify.annotations.NullMarked;
