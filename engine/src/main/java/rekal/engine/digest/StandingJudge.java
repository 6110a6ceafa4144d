package rekal.engine.digest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rekal.engine.core.ReadView;
import rekal.search.Provenance;
import rekal.search.digest.DigestRequest;
import rekal.search.digest.Digester;
import rekal.search.digest.Judge;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;

/**
 * Judges a digest's quotes as of HEAD, or as of the end of its range if HEAD lacks that. It leaves out what the range's end does
 * not have, and of a file what HEAD does not have.
 */
record StandingJudge(
        ReadView view, Digester digester, @Nullable RangeEnd end) {
    /** Lends a judge within one reading of the index, so {@code work} may be run twice. */
    <T> T lendTo(Function<Judge, T> work) {
        List<String> sessions =
                digester.ranges().stream().map(range -> range.session().id()).toList();
        Provenance provenance = view.linksOf(List::of);
        return view.index((snapshot, _) -> {
            StandingLookup atTheEnd = end == null || end.isHead()
                    ? provenance.standingIn(snapshot)
                    : provenance.standingIn(snapshot, end.commit());
            StandingLookup today = end != null && end.isBehindHead() ? provenance.standingIn(snapshot) : null;
            atTheEnd.prepare(sessions);
            if (today != null) {
                today.prepare(sessions);
            }
            try {
                return work.apply((quote, claim) -> Optional.of(lookUp(atTheEnd, quote, claim))
                        .filter(standing -> keepsAll() || standing.warning().isEmpty())
                        .map(standing -> today == null ? standing : lookUp(today, quote, claim))
                        .map(standing -> end == null ? standing : end.shown(standing)));
            } catch (UncheckedIOException failure) {
                throw failure.getCause();
            }
        });
    }

    private boolean keepsAll() {
        DigestRequest request = digester.request();
        boolean ofAFile = request.filters().file() != null && request.target() == null;
        return request.has(DigestRequest.Option.CORRECTIONS) || (end == null && !ofAFile);
    }

    private static Standing lookUp(StandingLookup lookup, Quote quote, Claim claim) {
        try {
            return lookup.of(quote, claim);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
