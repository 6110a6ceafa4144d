/** The folder in which rekal keeps everything for one repository, and the rules for writing to it. */
@NullMarked
package rekal.capture.store;

import org.jspecify.annotations.NullMarked;
