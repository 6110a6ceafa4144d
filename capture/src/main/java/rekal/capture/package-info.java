/**
 * What was said and done.
 *
 * <p>A <em>reader</em> turns an agent's <em>transcript</em> into neutral <em>events</em>. <em>Ingest</em> decides which
 * transcripts belong to a repository, redacts their events, drops those already known and appends the rest to the
 * <em>ledger</em>, one <em>batch</em> a transaction. This package holds the few types that every module shares.
 *
 * <p>May use nothing else of rekal.
 */
@NullMarked
package rekal.capture;

import org.jspecify.annotations.NullMarked;
