package rekal.engine.notes;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.ledger.StoredNote;
import rekal.engine.core.ReadView;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.search.Filters;
import rekal.search.Provenance;
import rekal.search.SessionFilter;
import rekal.search.query.PathPattern;
import rekal.search.standing.NoteCommits;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;

/**
 * Lists the notes on some work, from the index.
 *
 * @param filters they choose sessions as in a search. Those for a file, a commit, a role and a time also choose among a
 *     session's notes
 */
public record NoteLister(ReadView view, NoteScope scope, Filters filters) {
    /** {@code commit} is the one that has its work today. */
    public record Listed(StoredNote note, @Nullable String commit, Standing standing) {}

    /** The newest notes of {@code total}. */
    public record Listing(List<Listed> notes, int total) {}

    /** {@code time} is when the last of the words were said that any note of its call cites. */
    private record Found(StoredNote note, @Nullable String commit, Instant time) {}

    /** The newest work first, and the notes of one call in their writer's order. */
    public Listing list(int limit) {
        Provenance provenance = view.allLinks();
        Predicate<@Nullable String> isWanted = wantedCommits();
        return view.index((snapshot, _) -> {
            StandingLookup standings = provenance.standingIn(snapshot);
            List<Found> found = new ArrayList<>();
            for (int family : families(snapshot, provenance)) {
                List<StoredNote> notes = new NoteIndex(snapshot).of(family);
                NoteCommits commits = new NoteCommits(standings, provenance.links(), family, notes);
                Map<UUID, Instant> times = notes.stream()
                        .collect(Collectors.toMap(
                                StoredNote::call, NoteLister::timeOf, BinaryOperator.maxBy(Comparator.naturalOrder())));
                Set<UUID> callsOnTheFile = notes.stream()
                        .filter(note -> isOnTheFile(note, provenance.links()))
                        .map(StoredNote::call)
                        .collect(Collectors.toSet());
                for (StoredNote note : notes) {
                    boolean isOfTheFile = note.lines().isEmpty()
                            ? callsOnTheFile.contains(note.call())
                            : isOnTheFile(note, provenance.links());
                    String commit = commits.of(note);
                    if ((isWanted.test(commit)
                                    || isWanted.test(note.commit())
                                    || copiesOf(commit, provenance.links(), family)
                                            .anyMatch(isWanted))
                            && isOfTheFile
                            && citesAWantedTurn(note)) {
                        found.add(new Found(note, commit, times.getOrDefault(note.call(), Instant.MIN)));
                    }
                }
            }
            found.sort(Comparator.comparing(Found::time).reversed());
            List<Listed> listed = new ArrayList<>();
            for (Found each : found.subList(0, Math.min(limit, found.size()))) {
                listed.add(new Listed(each.note(), each.commit(), standings.of(each.note(), view.splitter())));
            }
            return new Listing(listed, found.size());
        });
    }

    /** A cherry-pick has the author's time and the files of its original. */
    private static Stream<String> copiesOf(@Nullable String commit, Links links, int family) {
        LinkedCommit original = commit == null ? null : links.commits().get(commit);
        if (original == null) {
            return Stream.empty();
        }
        return links.commitsOf(family).stream()
                .filter(other ->
                        other.authored() == original.authored() && other.files().equals(original.files()))
                .map(LinkedCommit::sha);
    }

    private Predicate<@Nullable String> wantedCommits() {
        Set<String> asked = scope.commits();
        String filter = filters.commit();
        List<String> filtered = filter == null ? null : new History(view.repository()).withMerged(filter);
        return commit -> (asked == null || (commit != null && asked.contains(commit)))
                && (filtered == null || (commit != null && filtered.contains(commit)));
    }

    private SortedSet<Integer> families(IndexSnapshot snapshot, Provenance provenance) throws IOException {
        SortedSet<Integer> families = new TreeSet<>(new NoteIndex(snapshot).sessions());
        Set<String> sessions = scope.sessions();
        if (sessions != null) {
            List<Integer> named = new ArrayList<>();
            for (String id : sessions) {
                snapshot.numberOf(id).ifPresent(named::add);
            }
            families.retainAll(rootsOf(named, snapshot));
        }
        Set<String> commits = scope.commits();
        if (commits != null) {
            families.retainAll(commits.stream()
                    .flatMap(sha ->
                            Stream.ofNullable(provenance.links().commits().get(sha)))
                    .flatMap(commit -> commit.links().stream())
                    .map(LinkedCommit.Link::family)
                    .collect(Collectors.toSet()));
        }
        if (!filters.equals(Filters.NONE)) {
            families.retainAll(rootsOf(new SessionFilter(snapshot, provenance).passing(filters), snapshot));
        }
        return families;
    }

    private static Set<Integer> rootsOf(Collection<Integer> sessions, IndexSnapshot snapshot) {
        return sessions.stream().map(snapshot.families()::root).collect(Collectors.toSet());
    }

    private boolean citesAWantedTurn(StoredNote note) {
        return note.cites().stream()
                .anyMatch(cited -> (filters.role() == null || cited.role() == filters.role())
                        && (cited.time() == null || filters.includes(cited.time())));
    }

    private boolean isOnTheFile(StoredNote note, Links links) {
        String file = filters.file();
        return file == null
                || note.lines().stream()
                        .flatMap(lines -> links.homesOf(lines.path()).stream())
                        .anyMatch(new PathPattern(file));
    }

    private static Instant timeOf(StoredNote note) {
        return note.cites().stream()
                .map(cited -> requireNonNullElse(cited.time(), Instant.MIN))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
