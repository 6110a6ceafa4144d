/** Reads Codex CLI's rollouts: the old bare layout, the wrapped one, and either compressed. */
@NullMarked
package rekal.capture.reader.codex;

import org.jspecify.annotations.NullMarked;
