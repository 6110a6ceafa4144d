package rekal.engine.digest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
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
 * Judges a digest's quotes and notes as of HEAD, or as of the end of its range if HEAD lacks that. It leaves out what the range's end does
 * not have, and of a file what HEAD does not have.
 */
record StandingJudge(ReadView view, Digester digester, OutlineFinder.Found commits) {
    /** Lends a judge within one reading of the index, so {@code work} may be run twice. */
    <T> T lendTo(Function<Judge, T> work) {
        return lendTo(view.linksOf(List::of), true, work);
    }

    /** The same for a judge that goes by the given links, and does not ask what became of the code after the range's end. */
    <T> T lendAsOfTheEnd(Provenance provenance, Function<Judge, T> work) {
        return lendTo(provenance, false, work);
    }

    private <T> T lendTo(Provenance provenance, boolean alsoToday, Function<Judge, T> work) {
        List<String> sessions =
                digester.ranges().stream().map(range -> range.session().id()).toList();
        RangeEnd end = commits.end();
        return view.index((snapshot, _) -> {
            StandingLookup atTheEnd = end == null || end.isHead()
                    ? provenance.standingIn(snapshot)
                    : provenance.standingIn(snapshot, end.commit());
            StandingLookup today = alsoToday && end != null && !end.isHead() ? provenance.standingIn(snapshot) : null;
            atTheEnd.prepare(sessions);
            if (today != null) {
                today.prepare(sessions);
            }
            try {
                return work.apply(new Lent(atTheEnd, today));
            } catch (UncheckedIOException failure) {
                throw failure.getCause();
            }
        });
    }

    private interface Question {
        Standing askOf(StandingLookup lookup) throws IOException;
    }

    private final class Lent implements Judge {
        private final StandingLookup atTheEnd;
        private final @Nullable StandingLookup today;

        /** {@code today} is null if only the end counts. */
        Lent(StandingLookup atTheEnd, @Nullable StandingLookup today) {
            this.atTheEnd = atTheEnd;
            this.today = today;
        }

        @Override
        public Optional<Standing> of(Quote quote, Claim claim) {
            return answer(lookup -> lookup.of(quote, claim));
        }

        @Override
        public Optional<Standing> of(StoredNote note) {
            return answer(lookup -> lookup.of(note, digester.splitter()));
        }

        private Optional<Standing> answer(Question question) {
            try {
                Standing standing = question.askOf(atTheEnd);
                if (!keepsAll() && standing.warning().isPresent()) {
                    return Optional.empty();
                }
                return Optional.of(today == null ? standing : latest(standing, question.askOf(today)))
                        .map(commits.shown());
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    /** HEAD may lack the range's commits and still have replaced their code, as after a squash. */
    private Standing latest(Standing atTheEnd, Standing today) {
        RangeEnd end = commits.end();
        return today.state() == Standing.State.REPLACED || (end != null && end.isBehindHead()) ? today : atTheEnd;
    }

    private boolean keepsAll() {
        DigestRequest request = digester.request();
        boolean ofAFile = request.filters().file() != null && request.target() == null;
        return request.has(DigestRequest.Option.CORRECTIONS) || (commits.end() == null && !ofAFile);
    }
}
