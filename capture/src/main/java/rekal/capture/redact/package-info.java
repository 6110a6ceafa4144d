/**
 * Removes secrets from text before it is stored.
 *
 * <p>One pass finds the lines that hold a rule's trigger word. Only those lines meet that rule's pattern, which RE2/J
 * runs in linear time.
 */
@NullMarked
package rekal.capture.redact;

import org.jspecify.annotations.NullMarked;
