/**
 * Plain helpers for text, which hold no state. Each place that users' text goes has one function here that keeps it
 * text: a terminal, a shell, Markdown, and an agent's context.
 *
 * <p>May use {@code capture}.
 */
@NullMarked
package rekal.capture.text;

import org.jspecify.annotations.NullMarked;
