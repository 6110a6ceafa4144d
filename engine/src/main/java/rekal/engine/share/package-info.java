/** Shares conversations through a git remote, and exports them. */
@NullMarked
package rekal.engine.share;

import org.jspecify.annotations.NullMarked;
