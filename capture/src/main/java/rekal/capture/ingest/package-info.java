/**
 * One capture, start to end: find the transcripts that changed, decide which belong to the repository, read and redact
 * them, and append what the ledger lacks. {@link rekal.capture.ingest.Capture} is the way in.
 *
 * <p>May use {@code capture}, {@code capture.git}, {@code capture.json}, {@code capture.ledger},
 * {@code capture.reader}, {@code capture.redact}, {@code capture.session}, {@code capture.store} and
 * {@code capture.text}.
 */
@NullMarked
package rekal.capture.ingest;

import org.jspecify.annotations.NullMarked;
