package rekal.capture.ingest;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ledger;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Position;
import rekal.capture.store.CacheFile;
import rekal.capture.store.Store;

/**
 * What earlier captures learnt of each transcript, so that an unchanged one is not opened again.
 *
 * <p>This is a cache: losing it costs one pass over the files. It stands outside the ledger, so that a capture with
 * nothing new leaves the ledger untouched, and so that the ledger names no other project's transcripts.
 */
final class SeenFiles {
    enum Verdict {
        OURS,
        /** Not ours so far, but a later record could change that. */
        UNDECIDED,
        /** Launched elsewhere, and it does not name the repository so far. */
        FOREIGN
    }

    /**
     * @param stamp null when the file was too fresh for its stamp to be trusted
     * @param scanned for an undecided file, how far it has been searched for evidence
     */
    record Seen(Verdict verdict, @Nullable FileStamp stamp, String family, boolean subagent, Position scanned) {
        boolean isCurrent(FileStamp now) {
            return now.equals(stamp);
        }

        private boolean isOlderThan(Instant time) {
            return stamp != null && stamp.isReliableAt(time);
        }
    }

    /** A new format of the ledger, or newer readers, may want more of the transcripts, so either makes them all unseen. */
    private static final int FORMAT = 5 + Ledger.FORMAT + TranscriptReading.READERS_VERSION;

    /** A longer cursor is not kept, and its file is searched from the start instead. */
    private static final int MAX_CURSOR = 20_000;

    private final Store store;
    private final Map<String, Instant> arrivals = new HashMap<>();
    private final Map<String, Seen> files = new HashMap<>();
    private final Set<String> unknown = new HashSet<>();
    private final Map<String, String> refusals = new HashMap<>();
    private String savedWith = "";
    private boolean changed;

    SeenFiles(Store store, Collection<PathHistory.Period> periods) {
        this.store = store;
        periods.forEach(period -> arrivals.put(period.from() + " " + period.path(), period.from()));
        savedWith = cache().read(this::load).orElse("");
    }

    private CacheFile cache() {
        return new CacheFile(store.seen(), FORMAT);
    }

    /**
     * Returns the stamp of the ledger that the file was saved with. With another ledger, the entries of captured transcripts are
     * dropped. Those of other projects' transcripts are dropped if the repository moved, and they were written since.
     */
    private String load(DataInput in) throws IOException {
        String ledger = in.readString();
        boolean sameLedger = ledger.equals(store.ledgerStamp());
        Set<String> known = in.readSetOfStrings();
        Optional<Instant> newArrival = arrivals.entrySet().stream()
                .filter(arrival -> !known.contains(arrival.getKey()))
                .map(Map.Entry::getValue)
                .min(Comparator.naturalOrder());
        changed = newArrival.isPresent();
        unknown.addAll(in.readSetOfStrings());
        refusals.putAll(in.readMapOfStrings());
        for (int count = in.readVInt(); count > 0; count--) {
            String path = in.readString();
            Seen seen = read(in);
            if (seen.verdict() == Verdict.OURS
                    ? sameLedger
                    : newArrival.map(seen::isOlderThan).orElse(true)) {
                files.put(path, seen);
            }
        }
        return ledger;
    }

    private static Seen read(DataInput in) throws IOException {
        Verdict verdict = Verdict.values()[in.readByte()];
        FileStamp stamp = in.readByte() == 1 ? new FileStamp(in.readLong(), in.readLong(), in.readLong()) : null;
        return new Seen(
                verdict,
                stamp,
                in.readString(),
                in.readByte() == 1,
                verdict == Verdict.UNDECIDED
                        ? new Position(in.readLong(), in.readString(), JsonText.parse(in.readString()), 0, 0)
                        : Position.START);
    }

    @Nullable
    Seen get(Path file) {
        return files.get(file.toString());
    }

    void put(Path file, Seen seen) {
        changed |= !seen.equals(files.put(file.toString(), seen));
    }

    boolean isUndecided(Path file) {
        Seen seen = get(file);
        return seen != null && seen.verdict() == Verdict.UNDECIDED;
    }

    boolean isUnknown(Path file) {
        return !unknown.isEmpty() && unknown.contains(file.toString());
    }

    void setUnknown(Path file, boolean isUnknown) {
        changed |= isUnknown ? unknown.add(file.toString()) : unknown.remove(file.toString());
    }

    /** The problem of a transcript that is past a limit. It stands until the file changes. */
    Optional<String> refusal(Path file) {
        return refusals.isEmpty() ? Optional.empty() : Optional.ofNullable(refusals.get(file.toString()));
    }

    void setRefusal(Path file, Optional<String> problem) {
        changed |= !problem.equals(refusal(file));
        refusals.compute(file.toString(), (_, _) -> problem.orElse(null));
    }

    void forget(Path file) {
        changed |= files.remove(file.toString()) != null;
    }

    /** Saves what is known of these files. Call it after the ledger is closed. */
    void save(Collection<Path> existing) {
        if (!changed && savedWith.equals(store.ledgerStamp())) {
            return;
        }
        files.keySet().retainAll(existing.stream().map(Path::toString).collect(Collectors.toSet()));
        unknown.retainAll(files.keySet());
        refusals.keySet().retainAll(files.keySet());
        cache().write(out -> {
            out.writeString(store.ledgerStamp());
            out.writeSetOfStrings(arrivals.keySet());
            out.writeSetOfStrings(unknown);
            out.writeMapOfStrings(refusals);
            out.writeVInt(files.size());
            for (Map.Entry<String, Seen> file : files.entrySet()) {
                out.writeString(file.getKey());
                write(file.getValue(), out);
            }
        });
    }

    private static void write(Seen seen, DataOutput out) throws IOException {
        out.writeByte((byte) seen.verdict().ordinal());
        FileStamp stamp = seen.stamp();
        out.writeByte((byte) (stamp != null ? 1 : 0));
        if (stamp != null) {
            out.writeLong(stamp.size());
            out.writeLong(stamp.modifiedNanos());
            out.writeLong(stamp.inode());
        }
        out.writeString(seen.family());
        out.writeByte((byte) (seen.subagent() ? 1 : 0));
        if (seen.verdict() == Verdict.UNDECIDED) {
            out.writeLong(seen.scanned().byteSize());
            out.writeString(seen.scanned().fileHash());
            // The search needs the cursor's folders alone, and another project's words must not be kept.
            String cursor = seen.scanned()
                    .cursor()
                    .mapTexts(text -> text.startsWith("/") && new File(text).isDirectory() ? text : "")
                    .toString();
            out.writeString(cursor.length() > MAX_CURSOR ? "" : cursor);
        }
    }
}
