package rekal.search.standing;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.index.link.Attribution;
import rekal.index.link.LineChanges;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;

/** Finds the commit that has a note's work today. After a rebase or a squash that is not the one which it was written for. */
public final class NoteCommits {
    private final IntObjectHashMap<Set<String>> landings = new IntObjectHashMap<>();
    private final List<StoredNote> notes;
    private final List<LinkedCommit> commits;
    private final Map<String, Optional<String>> successors = new HashMap<>();

    /** For one family, with all of its notes. */
    public NoteCommits(StandingLookup lookup, Links links, int family, List<StoredNote> notes) throws IOException {
        this.notes = notes;
        commits = links.commitsOf(family);
        for (TracedEdit edit : lookup.workOf(family).edits()) {
            for (TracedLine line : edit.lines()) {
                if (line.landedIn() != null) {
                    landings.putIfAbsent(line.id(), new HashSet<>());
                    landings.get(line.id()).add(line.landedIn());
                }
            }
        }
    }

    /** Null for talk that led to no commit. A note on no lines goes where the other notes for its commit went. */
    public @Nullable String of(StoredNote note) {
        String written = note.commit();
        if (written == null) {
            return null;
        }
        return landingOf(Stream.of(note), written)
                .or(() -> successors.computeIfAbsent(
                        written, _ -> landingOf(notes.stream().filter(each -> written.equals(each.commit())), written)))
                .orElseGet(() -> byTime(note, written));
    }

    /** The commit that added most of some notes' lines. */
    private Optional<String> landingOf(Stream<StoredNote> some, String written) {
        Map<String, Long> votes = some.flatMap(note -> note.lines().stream())
                .flatMapToLong(lines -> Arrays.stream(lines.hashes()))
                .mapToObj(hash -> landings.getOrDefault(LineChanges.idOf(hash), Set.of()))
                .flatMap(Set::stream)
                .collect(Collectors.groupingBy(commit -> commit, TreeMap::new, Collectors.counting()));
        return votes.containsKey(written)
                ? Optional.of(written)
                : votes.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** A rebase keeps the author's time, so a commit that is gone became the first one after the talk. */
    private String byTime(StoredNote note, String written) {
        Instant said = note.cites().getFirst().time();
        if (said == null
                || commits.isEmpty()
                || commits.stream().anyMatch(commit -> commit.sha().equals(written))) {
            return written;
        }
        return commits.stream()
                .filter(commit -> commit.authored() + Attribution.SECOND > said.toEpochMilli())
                .findFirst()
                .orElse(commits.getLast())
                .sha();
    }
}
