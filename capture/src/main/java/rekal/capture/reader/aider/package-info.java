/** Aider's chat history. */
@NullMarked
package rekal.capture.reader.aider;

import org.jspecify.annotations.NullMarked;
