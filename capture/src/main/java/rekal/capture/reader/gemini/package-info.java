/** Gemini CLI's chats. */
@NullMarked
package rekal.capture.reader.gemini;

import org.jspecify.annotations.NullMarked;
