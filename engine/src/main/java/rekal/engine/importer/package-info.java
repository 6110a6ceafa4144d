/**
 * Adds the conversations of a file or a stream that the user names: a transcript, a chat log or a backup. Also adds the
 * transcripts that Entire keeps in the repository.
 *
 * <p>May use {@code engine.backup}, {@code engine.copy} and {@code engine.share}, and the modules {@code agents} and
 * {@code capture}.
 */
@NullMarked
package rekal.engine.importer;

import org.jspecify.annotations.NullMarked;
