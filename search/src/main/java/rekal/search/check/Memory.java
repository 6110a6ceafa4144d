package rekal.search.check;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import rekal.capture.git.CommitMessage;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Hashes;
import rekal.index.line.LineSnapshot;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineWeights;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.index.message.MessageSnapshot;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/**
 * All that is on record before a change, within one reading of the index.
 *
 * @param standings at the baseline
 */
public record Memory(
        IndexSnapshot snapshot,
        Splitter splitter,
        EditCatalog catalog,
        Links links,
        StandingLookup standings,
        LineSnapshot lines,
        MessageSnapshot messages,
        Baseline baseline,
        Audience audience) {

    /** Those of a family's notes that may be told. */
    List<StoredNote> notesOf(int family) throws IOException {
        return audience.families().test(family)
                ? new NoteIndex(snapshot)
                        .of(family).stream().filter(audience.notes()).toList()
                : List.of();
    }

    /** By family, the notes of those that have any on a line near these. Places count from 0. */
    Map<Integer, List<StoredNote>> notesNear(List<String> file, int from, int to) throws IOException {
        Map<Integer, List<StoredNote>> notes = new TreeMap<>();
        for (String line : file.subList(Math.max(0, from), Math.min(file.size(), to))) {
            if (LineWeights.weight(line) == 1) {
                for (int family : new NoteIndex(snapshot).sessionsOn(Hashes.line(line))) {
                    if (!notes.containsKey(family)) {
                        notes.put(family, notesOf(family));
                    }
                }
            }
        }
        return notes;
    }

    /** Whether a turn may be told. The talk behind a plan may be another family's than the one that carried it out. */
    boolean mayTell(TurnRef turn) {
        try {
            return audience.turns().test(turn)
                    && snapshot.numberOf(turn.source())
                            .map(snapshot.families()::root)
                            .filter(audience.families()::test)
                            .isPresent();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** The message of a commit in the baseline's past. */
    Optional<CommitMessage> pastMessage(String commit) {
        return messages.find(commit).filter(_ -> baseline.includes(commit));
    }
}
