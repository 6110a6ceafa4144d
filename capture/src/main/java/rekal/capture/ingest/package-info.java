/**
 * One capture, start to end: find the transcripts that changed, decide which belong to the repository, read and redact
 * them, and append what the ledger lacks. {@link rekal.capture.ingest.Capture} is the way in.
 */
@NullMarked
package rekal.capture.ingest;

import org.jspecify.annotations.NullMarked;
