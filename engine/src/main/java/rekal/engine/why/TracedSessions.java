package rekal.engine.why;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.ledger.StoredSession;
import rekal.engine.trace.Contribution;
import rekal.index.link.Footprint;
import rekal.index.link.LinkedCommit;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.Provenance;
import rekal.search.quote.Quote;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.TurnRef;
import rekal.search.why.CodeWriter;
import rekal.search.why.Explanation;
import rekal.search.why.ReasonChooser;

/** The sessions of a trace, with all that is shown of them but their quotes. */
record TracedSessions(Trace trace, List<Entry> made, List<Entry> nearby) {
    private record Entry(
            Contribution contribution, StoredSession session, Footprint footprint, Explanation.Place edit) {}

    /** At most {@code limit} of those that made the code. */
    static TracedSessions of(Trace trace, int limit, IndexSnapshot snapshot, Provenance provenance) throws IOException {
        return new TracedSessions(
                trace,
                entries(trace.made().stream().limit(limit).toList(), snapshot, provenance),
                entries(trace.nearby(), snapshot, provenance));
    }

    private static List<Entry> entries(List<Contribution> contributions, IndexSnapshot snapshot, Provenance provenance)
            throws IOException {
        List<List<Integer>> groups = contributions.stream()
                .map(contribution ->
                        snapshot.families().group(contribution.link().family()))
                .toList();
        List<Footprint> footprints = provenance.footprints(snapshot, groups);
        List<Entry> entries = new ArrayList<>();
        for (int at = 0; at < contributions.size(); at++) {
            LinkedCommit.Link link = contributions.get(at).link();
            Explanation.Place edit = new Explanation.Place(
                    snapshot.session(link.member()).id(),
                    link.turn(),
                    link.time() == 0 ? null : Instant.ofEpochMilli(link.time()));
            entries.add(new Entry(contributions.get(at), snapshot.family(groups.get(at)), footprints.get(at), edit));
        }
        return entries;
    }

    Explanation withoutQuotes() {
        return with(Map.of());
    }

    Explanation with(ReasonChooser chooser, StandingLookup standings) throws IOException {
        Map<Integer, List<Explanation.Quote>> byFamily = new HashMap<>();
        for (CodeWriter writer : trace.evidence().writers()) {
            List<Explanation.Quote> quotes = new ArrayList<>();
            for (Quote quote : chooser.quotesOf(writer.family())) {
                TurnRef turn = quote.turn();
                quotes.add(new Explanation.Quote(
                        new Explanation.Place(turn.source(), turn.index(), turn.time()),
                        requireNonNull(turn.role()),
                        quote.text(),
                        standings.of(quote)));
            }
            byFamily.put(writer.family(), quotes);
        }
        return with(byFamily);
    }

    private Explanation with(Map<Integer, List<Explanation.Quote>> quotes) {
        Explanation outline = trace.outline();
        return new Explanation(
                outline.commit(),
                outline.subject(),
                outline.path(),
                outline.asked(),
                outline.explained(),
                outline.total(),
                made.stream().map(entry -> sourceOf(entry, quotes)).toList(),
                nearby.stream().map(entry -> sourceOf(entry, quotes)).toList());
    }

    private Explanation.Source sourceOf(Entry entry, Map<Integer, List<Explanation.Quote>> quotes) {
        Contribution contribution = entry.contribution();
        List<Explanation.Quote> turns = quotes.getOrDefault(contribution.link().family(), List.of()).stream()
                .sorted(Comparator.comparing((Explanation.Quote quote) ->
                                requireNonNullElse(quote.place().time(), Instant.MIN))
                        .thenComparingInt(quote -> quote.place().turn()))
                .toList();
        return new Explanation.Source(
                entry.session(),
                entry.footprint(),
                contribution.link().evidence(),
                contribution.commits(),
                contribution.spans(trace.blank()),
                turns,
                entry.edit());
    }
}
