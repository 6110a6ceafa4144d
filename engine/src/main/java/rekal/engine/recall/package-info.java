/**
 * What the API takes and returns for reading conversations: a part of a session, a line of the log, a way to resume,
 * and the repository's own files. The work is done in the package of each feature.
 *
 * <p>May use the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.engine.recall;

import org.jspecify.annotations.NullMarked;
