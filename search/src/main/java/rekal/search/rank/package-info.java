/**
 * Scores passages by their words and their meaning, and sessions by their passages.
 *
 * <p>{@link rekal.search.rank.Scope} selects the passages, {@link rekal.search.rank.KeywordScores} and
 * {@link rekal.search.rank.MeaningScores} score them, and {@link rekal.search.rank.Ranking} orders the sessions. A
 * document's {@code global} number is that in the snapshot, and {@code doc} that in its segment.
 *
 * <p>May use {@code search.query}, and the module {@code index}.
 */
@NullMarked
package rekal.search.rank;

import org.jspecify.annotations.NullMarked;
