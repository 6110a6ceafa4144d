package rekal.index.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.SegmentReader;
import rekal.capture.RekalException;
import rekal.capture.ledger.Failures;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Ulid;
import rekal.capture.store.Store;
import rekal.index.passage.Packer;
import rekal.index.passage.Passage;

/** Compares the index with the ledger. Hold the store's lock. */
public final class IndexCheck {
    private static final int SESSIONS_AT_A_TIME = 150;

    private IndexCheck() {}

    /**
     * What is wrong with the index, if anything. One that is missing, outdated or behind is fine: the next search
     * updates it.
     */
    public static Optional<String> of(Store store, Ledger ledger) {
        IndexFolder folder = new IndexFolder(store);
        if (!folder.stamp().startsWith(Documents.FORMAT + " ")) {
            return Optional.empty();
        }
        try (IndexSnapshot snapshot = IndexSnapshot.open(folder)) {
            verifyChecksums(snapshot);
            Map<String, String> reached =
                    ((DirectoryReader) snapshot.reader()).getIndexCommit().getUserData();
            long batch = Long.parseLong(reached.getOrDefault("batch", ""));
            return ledger.fingerprint(batch).equals(reached.get("ledger"))
                    ? compare(snapshot, ledger, batch)
                    : Optional.of("the index was made from a batch " + batch + " that the ledger does not have");
        } catch (IOException | IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException damage) {
            return Optional.of("the index is damaged (" + RekalException.reason(damage) + ")");
        }
    }

    /** Why the index cannot be read, if it cannot: it is missing, or a file of it fails its checksum. Needs no lock. */
    public static Optional<String> damage(Store store) {
        try (IndexSnapshot snapshot = IndexSnapshot.open(new IndexFolder(store))) {
            verifyChecksums(snapshot);
            return Optional.empty();
        } catch (IOException | RuntimeException | InternalError damage) {
            return Optional.of(RekalException.reason(damage));
        }
    }

    private static void verifyChecksums(IndexSnapshot snapshot) throws IOException {
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            IndexFolder.verify((SegmentReader) leaf.reader());
        }
    }

    private static Optional<String> compare(IndexSnapshot snapshot, Ledger ledger, long batch) throws IOException {
        Sessions sessions = new Sessions(ledger);
        Map<String, Long> indexed = new HashMap<>();
        long[] sums = new long[snapshot.families().size()];
        snapshot.forEach(
                snapshot.passages(),
                (segment, doc, _) -> sums[segment.session(doc)] += segment.key(doc) + segment.length(doc));
        for (int number = 0; number < sums.length; number++) {
            indexed.put(snapshot.session(number).id(), sums[number]);
        }
        List<String> ids = new ArrayList<>(sessions.changedSince(0));
        ids.removeAll(Set.copyOf(sessions.changedSince(batch)));
        for (int done = 0; done < ids.size(); done += SESSIONS_AT_A_TIME) {
            Map<String, Integer> whole = new TreeMap<>();
            ids.subList(done, Math.min(ids.size(), done + SESSIONS_AT_A_TIME)).forEach(id -> whole.put(id, 0));
            Map<String, List<StoredTurn>> turns = sessions.turns(whole);
            Map<String, List<StoredCall>> calls = sessions.calls(whole);
            Map<String, List<Failures.Step>> steps = new Failures(ledger).stepsOf(whole.keySet());
            Map<String, List<StoredNote>> notes = new LedgerNotes(ledger).of(whole.keySet());
            for (String id : whole.keySet()) {
                long sum = sum(Packer.turns(turns.getOrDefault(id, List.of()), Passage.Start.FIRST))
                        + sum(Packer.calls(calls.getOrDefault(id, List.of())))
                        + sum(Packer.diagnostics(steps.getOrDefault(id, List.of())))
                        + sum(Packer.notes(notes.getOrDefault(id, List.of())));
                if (!Objects.equals(indexed.get(id), sum)) {
                    return Optional.of("the index differs from the ledger in session " + Ulid.shorten(id));
                }
            }
        }
        return Optional.empty();
    }

    private static long sum(List<Passage> passages) {
        return passages.stream()
                .mapToLong(passage -> {
                    String text = Passage.text(passage.pieces());
                    return Documents.keyOf(passage, text) + Math.min(text.length(), Short.MAX_VALUE);
                })
                .sum();
    }
}
