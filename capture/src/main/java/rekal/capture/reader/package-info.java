/**
 * Turns agents' transcripts into neutral events.
 *
 * <p>A reader finds its agent's files and streams their events from a cursor of its own. It neither redacts nor
 * deduplicates, and knows nothing of repositories or the ledger.
 */
@NullMarked
package rekal.capture.reader;

import org.jspecify.annotations.NullMarked;
