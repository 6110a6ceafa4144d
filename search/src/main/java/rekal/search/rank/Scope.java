package rekal.search.rank;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Facet;
import rekal.index.lucene.Families;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.query.DateHint;
import rekal.search.query.ParsedQuery;

/**
 * The passages that a search may return, and the <em>group</em> that each counts for. A group is what one result stands
 * for: usually a session with its subagents. It has the number of that session.
 *
 * <p>Call the {@code require} methods, which narrow the scope, before any scoring.
 */
public final class Scope {
    /** The group of a session that the filters exclude. */
    static final int EXCLUDED = -1;

    private static final int WINDOW = 8;
    private static final int LARGE = 20_000;

    private final IndexSnapshot snapshot;
    private final int[] groups;
    private final List<PieceRole> roles;
    private final long since;
    private final long until;
    private FixedBitSet passages;
    private long @Nullable [] groupLengths;

    /**
     * @param selections sets of sessions, each of which must hold some member of a family
     * @param actor {@code agent} lists subagents by themselves; otherwise they count for their parent
     */
    public Scope(
            IndexSnapshot snapshot,
            List<FixedBitSet> selections,
            @Nullable String actor,
            List<PieceRole> roles,
            long since,
            long until)
            throws IOException {
        this.snapshot = snapshot;
        this.roles = roles;
        this.since = since;
        this.until = until;
        groups = group(snapshot, actor);
        selections.forEach(this::keepGroupsOf);
        passages = snapshot.passages();
        if (actor != null
                || !selections.isEmpty()
                || roles.size() < PieceRole.values().length
                || since > Long.MIN_VALUE
                || until < Long.MAX_VALUE) {
            narrow(null);
        }
    }

    private static int[] group(IndexSnapshot snapshot, @Nullable String actor) throws IOException {
        Families families = snapshot.families();
        FixedBitSet actors = actor == null ? null : snapshot.sessionsWith(Facet.ACTOR, actor::equals);
        int[] groups = new int[families.size()];
        for (int session = 0; session < groups.length; session++) {
            int root = families.root(session);
            if (actors == null || actors.get(root)) {
                groups[session] = root;
            } else {
                groups[session] = actors.get(session) ? session : EXCLUDED;
            }
        }
        return groups;
    }

    private void keepGroupsOf(FixedBitSet sessions) {
        FixedBitSet kept = new FixedBitSet(groups.length);
        for (int session = 0; session < groups.length; session++) {
            if (sessions.get(session) && groups[session] != EXCLUDED) {
                kept.set(groups[session]);
            }
        }
        for (int session = 0; session < groups.length; session++) {
            groups[session] = groups[session] != EXCLUDED && kept.get(groups[session]) ? groups[session] : EXCLUDED;
        }
    }

    private void narrow(@Nullable FixedBitSet candidates) {
        int roleBits = roles.stream().mapToInt(PieceRole::bit).sum();
        FixedBitSet kept = new FixedBitSet(passages.length());
        forEach((segment, doc, global) -> {
            if (groups[segment.session(doc)] != EXCLUDED
                    && (segment.roles(doc) & roleBits) != 0
                    && segment.last(doc) >= since
                    && segment.first(doc) <= until
                    && (candidates == null || candidates.get(global))) {
                kept.set(global);
            }
        });
        passages = kept;
    }

    /** Keeps the sessions that have every phrase, and their passages that have any. */
    public void requirePhrases(List<List<String>> phrases) throws IOException {
        if (phrases.isEmpty()) {
            return;
        }
        FixedBitSet withAny = new FixedBitSet(passages.length());
        Occurrences occurrences = new Occurrences(snapshot);
        for (List<String> phrase : phrases.stream().flatMap(Scope::windows).toList()) {
            FixedBitSet sessions = new FixedBitSet(groups.length);
            FixedBitSet matches = occurrences.acrossSeams(this, phrase);
            withAny.or(matches);
            snapshot.forEach(matches, (segment, doc, _) -> sessions.set(segment.session(doc)));
            keepGroupsOf(sessions);
        }
        narrow(withAny);
    }

    /** A long phrase may span passages, so it is looked for in overlapping windows, each of which fits in a seam. */
    private static Stream<List<String>> windows(List<String> phrase) {
        return IntStream.iterate(0, from -> from == 0 || from + WINDOW / 2 < phrase.size(), from -> from + WINDOW / 2)
                .mapToObj(from -> phrase.subList(from, Math.min(phrase.size(), from + WINDOW)));
    }

    /** Drops each passage that lies partly outside the time filter, and matches the query only in that part. */
    public void requireInTime(ParsedQuery query) throws IOException {
        if (since == Long.MIN_VALUE && until == Long.MAX_VALUE) {
            return;
        }
        List<Integer> straddling = new ArrayList<>();
        forEach((segment, doc, global) -> {
            if (segment.first(doc) < since || segment.last(doc) > until) {
                straddling.add(global);
            }
        });
        for (int global : straddling) {
            Set<String> inside = new HashSet<>();
            Set<String> beyond = new HashSet<>();
            for (Piece piece : snapshot.pieces(global)) {
                CodeAnalyzer.INSTANCE
                        .words(piece.text())
                        .forEach(word -> (accepts(piece) ? inside : beyond).add(word.term()));
            }
            if ((Collections.disjoint(inside, query.terms()) && !Collections.disjoint(beyond, query.terms()))
                    || (!query.phrases().isEmpty() && query.phrases().stream().noneMatch(inside::containsAll))) {
                passages.clear(global);
            }
        }
    }

    /** Keeps the passages of the days that a query names. */
    public void requireDays(DateHint date) {
        FixedBitSet within = new FixedBitSet(passages.length());
        for (long[] span : spansOf(date)) {
            forEach((segment, doc, global) -> {
                if (segment.last(doc) >= span[0] && segment.first(doc) < span[1]) {
                    within.set(global);
                }
            });
        }
        narrow(within);
    }

    List<long[]> spansOf(DateHint date) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        forEach((segment, doc, _) -> times.accept(segment.first(doc)));
        return times.getCount() == 0 ? List.of() : date.spans(times.getMin(), times.getMax());
    }

    void forEach(IndexSnapshot.Visitor visitor) {
        snapshot.forEach(passages, visitor);
    }

    /** The characters in each group's passages, without notes. Ask once the scope is narrowed. Not to be changed. */
    long[] groupLengths() {
        if (groupLengths == null) {
            groupLengths = sumLengths();
        }
        return groupLengths;
    }

    private long[] sumLengths() {
        long[] lengths = new long[groups.length];
        if (passages.equals(snapshot.passages())) {
            for (int session = 0; session < groups.length; session++) {
                if (groups[session] != EXCLUDED) {
                    lengths[groups[session]] += snapshot.length(session);
                }
            }
        } else {
            forEach((segment, doc, _) -> lengths[groups[segment.session(doc)]] += segment.lengthInSession(doc));
        }
        return lengths;
    }

    /** The groups that still have a passage other than a note, in order. */
    public Set<Integer> groups() {
        long[] lengths = groupLengths();
        return IntStream.range(0, lengths.length)
                .filter(group -> lengths[group] > 0)
                .boxed()
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether a piece of an accepted passage is itself accepted. */
    public boolean accepts(Piece piece) {
        Instant time = piece.time();
        return roles.contains(piece.role())
                && (time == null || (time.toEpochMilli() >= since && time.toEpochMilli() <= until));
    }

    /** A session, then the subagents that count for it. */
    public List<Integer> membersOf(int group) {
        List<Integer> members = new ArrayList<>(List.of(group));
        for (int session = 0; session < groups.length; session++) {
            if (groups[session] == group && session != group) {
                members.add(session);
            }
        }
        return members;
    }

    /** Whether it is large enough to score keywords on a second thread. */
    public boolean isLarge() {
        return passages.length() > LARGE;
    }

    IndexSnapshot snapshot() {
        return snapshot;
    }

    FixedBitSet passages() {
        return passages;
    }

    List<PieceRole> roles() {
        return roles;
    }

    int groupCount() {
        return groups.length;
    }

    int groupOf(int global) {
        return groups[snapshot.sessionOf(global)];
    }

    int group(int session) {
        return groups[session];
    }
}
