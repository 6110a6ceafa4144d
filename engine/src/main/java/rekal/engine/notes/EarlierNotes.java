package rekal.engine.notes;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.engine.core.ReadView;
import rekal.index.link.Links;
import rekal.index.lucene.NoteIndex;
import rekal.index.lucene.RecallIndex;

/** Finds the notes on lines that some commits remove. A writer sees none of a teammate, and none of another agent. */
final class EarlierNotes {
    private static final int MOST = 30;

    private EarlierNotes() {}

    /** Oldest session first, so that a note which is written meanwhile seldom changes the others' numbers. */
    static List<StoredNote> on(List<FamilyDiff.OfCommit> commits, StoredSession session, ReadView view) {
        Map<String, LongHashSet> removed = new HashMap<>();
        commits.forEach(commit -> commit.removed()
                .forEach((path, lines) ->
                        removed.computeIfAbsent(path, _ -> new LongHashSet()).addAll(lines)));
        Set<String> own = commits.stream().map(FamilyDiff.OfCommit::sha).collect(Collectors.toSet());
        Links links = view.allLinks().links();
        Predicate<StoredNote.Anchor> isRemoved = anchor -> links.homesOf(anchor.path()).stream()
                .flatMap(home -> Stream.ofNullable(removed.get(home)))
                .anyMatch(lines -> Arrays.stream(anchor.hashes()).anyMatch(lines::contains));
        Instant time = commits.isEmpty() ? Instant.MIN : commits.getLast().time();
        return view.index((snapshot, _) -> {
            NoteIndex index = new NoteIndex(snapshot);
            List<StoredNote> found = new ArrayList<>();
            for (int number : sessionsOn(removed.values(), index)) {
                if (snapshot.session(number).source().equals(session.source())
                        && !new RecallIndex(snapshot).isSynced(number)) {
                    index.of(number).stream()
                            .filter(note -> !own.contains(note.commit())
                                    && note.lines().stream().anyMatch(isRemoved))
                            .filter(note -> requireNonNullElse(
                                            note.cites().getFirst().time(), Instant.MIN)
                                    .isBefore(time))
                            .forEach(found::add);
                }
            }
            return found.stream().limit(MOST).toList();
        });
    }

    private static SortedSet<Integer> sessionsOn(Collection<LongHashSet> lines, NoteIndex index) throws IOException {
        SortedSet<Integer> sessions = new TreeSet<>();
        for (LongHashSet ofAFile : index.sessions().isEmpty() ? List.<LongHashSet>of() : lines) {
            for (long line : ofAFile.toArray()) {
                sessions.addAll(index.sessionsOn(line));
            }
        }
        return sessions;
    }
}
