package rekal.capture.ingest;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.JsonText;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Position;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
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
        FOREIGN
    }

    /**
     * @param stamp null when the file was too fresh for its stamp to be trusted
     * @param scanned for an undecided file, how far it has been searched for evidence
     */
    record Seen(Verdict verdict, @Nullable FileStamp stamp, String family, boolean subagent, Position scanned) {
        boolean isCurrent(FileStamp now) {
            return stamp != null
                    && (stamp.equals(now)
                            || (verdict == Verdict.FOREIGN
                                    && stamp.inode() == now.inode()
                                    && stamp.size() < now.size()));
        }
    }

    private static final int VERSION = 3;

    /** A longer cursor may not fit, and its file is searched from the start instead. */
    private static final int MAX_CURSOR = 20_000;

    private final Store store;
    private final long places;
    private final Map<String, Seen> files = new HashMap<>();
    private final Set<String> unknown = new HashSet<>();
    private final Map<String, String> refusals = new HashMap<>();
    private String savedWith = "";
    private boolean changed;

    SeenFiles(Store store, Collection<Path> workTrees) {
        this.store = store;
        this.places = Hashes.text(workTrees.toString());
        try (DataInputStream input = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(store.seen())))) {
            // The stamps say "the ledger has this", so they hold only for the ledger they were saved with.
            savedWith = input.readInt() == VERSION ? input.readUTF() : "";
            if (savedWith.equals(store.ledgerStamp())) {
                load(input, input.readLong() == places);
            }
        } catch (IOException | IndexOutOfBoundsException _) {
            files.clear();
        }
    }

    private void load(DataInputStream input, boolean samePlaces) throws IOException {
        Verdict[] verdicts = Verdict.values();
        for (int count = input.readInt(); count > 0; count--) {
            String path = input.readUTF();
            if (input.readBoolean()) {
                unknown.add(path);
            }
            String refusal = input.readUTF();
            if (!refusal.isEmpty()) {
                refusals.put(path, refusal);
            }
            Verdict verdict = verdicts[input.readByte()];
            FileStamp stamp =
                    input.readBoolean() ? new FileStamp(input.readLong(), input.readLong(), input.readLong()) : null;
            Seen seen = new Seen(
                    verdict,
                    stamp,
                    input.readUTF(),
                    input.readBoolean(),
                    verdict == Verdict.UNDECIDED
                            ? new Position(input.readLong(), input.readUTF(), JsonText.parse(input.readUTF()), 0, 0)
                            : Position.START);
            if (samePlaces || verdict == Verdict.OURS) {
                files.put(path, seen);
            }
        }
    }

    @Nullable
    Seen get(Path file) {
        return files.get(file.toString());
    }

    void put(Path file, Seen seen) {
        changed |= !seen.equals(files.put(file.toString(), seen));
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
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream output = new DataOutputStream(bytes)) {
            output.writeInt(VERSION);
            output.writeUTF(store.ledgerStamp());
            output.writeLong(places);
            output.writeInt(files.size());
            for (Map.Entry<String, Seen> file : files.entrySet()) {
                output.writeUTF(file.getKey());
                output.writeBoolean(unknown.contains(file.getKey()));
                output.writeUTF(refusals.getOrDefault(file.getKey(), ""));
                write(file.getValue(), output);
            }
        } catch (IOException _) {
            // An id too long to save; the next capture reads the files instead.
            return;
        }
        SafeFiles.replaceCache(store.seen(), bytes.toByteArray());
    }

    private static void write(Seen seen, DataOutputStream output) throws IOException {
        output.writeByte(seen.verdict().ordinal());
        FileStamp stamp = seen.stamp();
        output.writeBoolean(stamp != null);
        if (stamp != null) {
            output.writeLong(stamp.size());
            output.writeLong(stamp.modifiedNanos());
            output.writeLong(stamp.inode());
        }
        output.writeUTF(seen.family());
        output.writeBoolean(seen.subagent());
        if (seen.verdict() == Verdict.UNDECIDED) {
            output.writeLong(seen.scanned().byteSize());
            output.writeUTF(seen.scanned().fileHash());
            // The search needs the cursor's folders alone, and another project's words must not be kept.
            String cursor = seen.scanned()
                    .cursor()
                    .mapTexts(text -> text.startsWith("/") && new File(text).isDirectory() ? text : "")
                    .toString();
            output.writeUTF(cursor.length() > MAX_CURSOR ? "" : cursor);
        }
    }
}
