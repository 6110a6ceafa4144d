/**
 * Asks the {@code git} program about a repository, so that every repository format and setting is read as git does.
 *
 * <p>May use {@code capture}, {@code capture.policy}, {@code capture.reader}, {@code capture.session} and
 * {@code capture.text}.
 */
@NullMarked
package rekal.capture.git;

import org.jspecify.annotations.NullMarked;
