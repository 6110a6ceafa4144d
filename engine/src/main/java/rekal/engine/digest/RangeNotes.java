package rekal.engine.digest;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.NotedTurns;
import rekal.capture.ledger.StoredNote;
import rekal.engine.core.ReadView;
import rekal.index.lucene.NoteIndex;
import rekal.search.digest.Point;
import rekal.search.digest.TurnRange;

/** Adds to ranges of turns the notes that cite them, and files those under commits. */
record RangeNotes(ReadView view) {
    List<TurnRange> addTo(List<TurnRange> ranges) {
        return addTo(ranges, _ -> true, _ -> {});
    }

    /** The turns behind a note that is not {@code allowed} are quoted instead, and {@code told} hears of that. */
    List<TurnRange> addTo(List<TurnRange> ranges, Predicate<StoredNote> allowed, Consumer<String> told) {
        Map<String, List<StoredNote>> notes = notesOf(ranges);
        Set<UUID> withheld = notes.values().stream()
                .flatMap(List::stream)
                .filter(allowed.negate())
                .map(StoredNote::call)
                .collect(Collectors.toSet());
        long missed = ranges.stream()
                .flatMap(range -> notes.getOrDefault(range.session().id(), List.of()).stream()
                        .filter(allowed.negate())
                        .filter(range::isCitedBy))
                .count();
        if (missed > 0) {
            told.accept(
                    missed + " note(s) are left out: their writer also read a commit that is not pushed, or turns that"
                            + " 'rekal push' would not share for these commits.");
        }
        notes.replaceAll((_, all) -> all.stream().filter(allowed).toList());
        if (notes.values().stream().allMatch(List::isEmpty)) {
            return ranges;
        }
        List<String> ids = ranges.stream().map(range -> range.session().id()).toList();
        Map<String, Set<Integer>> noted = view.ledger(ledger -> new NotedTurns(ledger).of(ids, withheld));
        return ranges.stream()
                .map(range -> range.with(
                        notes.getOrDefault(range.session().id(), List.of()),
                        noted.getOrDefault(range.session().id(), Set.of())))
                .toList();
    }

    /** By the id of each range's session, those of its family. */
    private Map<String, List<StoredNote>> notesOf(List<TurnRange> ranges) {
        return view.index((snapshot, _) -> {
            Map<String, List<StoredNote>> notes = new HashMap<>();
            for (TurnRange range : ranges) {
                Optional<Integer> number = snapshot.numberOf(range.session().id());
                if (number.isPresent()) {
                    int family = snapshot.families().root(number.get());
                    notes.put(range.session().id(), new NoteIndex(snapshot).of(family));
                }
            }
            return notes;
        });
    }

    /**
     * Files each note under the one that has its work, of the commits that a range's session {@code made}. After a rebase or a
     * squash, that is not the commit which it was written for. {@link rekal.search.standing.NoteCommits} cannot tell this: it
     * knows one copy of the work, HEAD's, and a digest may be of any, such as a cherry-pick on another branch.
     *
     * @param made those in question, the preferred first
     * @param only leaves out the notes on lines that none of them added
     */
    TurnRange filed(TurnRange range, List<String> made, boolean only) {
        List<Point> filed = new ArrayList<>();
        for (Point point : range.notes()) {
            StoredNote note = requireNonNull(point.note());
            Optional<String> commit =
                    Optional.ofNullable(note.commit()).filter(made::contains).or(() -> adderOf(note, made));
            if (commit.isPresent() || note.lines().isEmpty() || !only) {
                filed.add(point.filedUnder(commit.or(() -> range.leadOf(note)).orElse(null)));
            }
        }
        return range.withNotes(filed);
    }

    private Optional<String> adderOf(StoredNote note, List<String> commits) {
        if (note.lines().isEmpty()) {
            return Optional.empty();
        }
        LongHashSet lines = new LongHashSet();
        note.lines().forEach(anchor -> lines.addAll(anchor.hashes()));
        Map<String, DiffCache.Diff> diffs = DiffCache.diffsOf(view.repository(), commits);
        return commits.stream()
                .filter(commit -> Stream.ofNullable(diffs.get(commit))
                        .flatMapToLong(diff -> Arrays.stream(diff.added()))
                        .anyMatch(lines::contains))
                .findFirst();
    }
}
