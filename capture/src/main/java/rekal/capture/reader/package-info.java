/**
 * The contract between a capture and an agent, and the kinds of file that agents write.
 *
 * <p>An {@link rekal.capture.reader.AgentReader} finds its transcripts and streams their events from a saved position.
 * It does not redact, and knows nothing of the ledger. It can build on {@link rekal.capture.reader.JsonLines} for a log
 * that grows, {@link rekal.capture.reader.WholeRecords} for a file that is rewritten, and
 * {@link rekal.capture.reader.Sqlite} for a database. They count the {@link rekal.capture.reader.Drift}: what a parser's
 * {@link rekal.capture.reader.KindTable} does not list.
 *
 * <p>May use {@code capture}, {@code capture.json}, {@code capture.session} and {@code capture.text}.
 */
@NullMarked
package rekal.capture.reader;

import org.jspecify.annotations.NullMarked;
