/**
 * A team's committed policy, {@code .rekalconfig}: what it may say, and which of it holds. A clone brings it, so it is not
 * trusted. {@code capture.git} reads the file, and puts what holds among the settings.
 *
 * <p>May use {@code capture}, {@code capture.json} and {@code capture.text}.
 */
@NullMarked
package rekal.capture.policy;

import org.jspecify.annotations.NullMarked;
