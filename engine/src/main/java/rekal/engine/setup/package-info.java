/** Puts rekal into git's hooks beside whatever is there, and takes it out again. */
@NullMarked
package rekal.engine.setup;

import org.jspecify.annotations.NullMarked;
