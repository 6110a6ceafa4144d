/**
 * Removes secrets from text before it is stored.
 *
 * <p>One pass finds the lines that hold a rule's trigger word. Only those lines meet that rule's pattern, which RE2/J
 * runs in linear time.
 *
 * <p>May use {@code capture}, {@code capture.git}, {@code capture.session}, {@code capture.store} and
 * {@code capture.text}.
 */
@NullMarked
package rekal.capture.redact;

import org.jspecify.annotations.NullMarked;
