/** Asks the {@code git} program about a repository, so that every repository format and setting is read as git does. */
@NullMarked
package rekal.capture.git;

import org.jspecify.annotations.NullMarked;
