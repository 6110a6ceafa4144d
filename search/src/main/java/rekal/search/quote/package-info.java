/**
 * Ranks quotes and selects some, for search, {@code why}, digests and hooks alike.
 *
 * <p>A {@link rekal.search.quote.Quote} is a run of statements; {@link rekal.search.quote.Neighbours} decides how far one
 * reaches. A caller describes each quote by {@link rekal.search.quote.FeatureVector}. The {@link rekal.search.quote.Ranker}
 * weighs those by its column of {@code weights.tsv}, and can say what each added. The {@link rekal.search.quote.Selector}
 * then takes the best that fit and do not repeat each other. No other package has a weight for quotes.
 *
 * <p>May use {@code search.statement}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.quote;

import org.jspecify.annotations.NullMarked;
