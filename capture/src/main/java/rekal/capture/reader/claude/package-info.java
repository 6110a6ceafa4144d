/** Reads Claude Code's transcripts, with its subagents in all three layouts. */
@NullMarked
package rekal.capture.reader.claude;

import org.jspecify.annotations.NullMarked;
