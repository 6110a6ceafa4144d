/**
 * Brings conversations back from the copies in the user's data folder, as {@code init} does in a new clone.
 *
 * <p>May use {@code engine.copy}, {@code engine.merge} and {@code engine.share}, and the module {@code capture}.
 */
@NullMarked
package rekal.engine.restore;

import org.jspecify.annotations.NullMarked;
