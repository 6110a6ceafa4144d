package rekal.index.survival;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.IOSupplier;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.capture.store.CacheFile;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineChanges;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;
import rekal.index.link.WrittenLines;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.ListCodec;

/**
 * Finds the words of the lines that a session wrote. The ledger has only their hashes, so they are read from the session's commits.
 * Each commit is read once for a family, and kept in a small file that never changes.
 */
record LandedLines(Store store) {
    /** {@code terms} are the hash codes of the index's terms for its words. */
    record Line(int id, float weight, int[] terms) {}

    /** The lines that a commit added and a family wrote, by path. */
    record Landing(String commit, long committed, Map<String, List<Line>> files) {}

    /** One of a family's commits. */
    record Wanted(List<EditCatalog.Member> family, LinkedCommit commit) {
        /** The weight of the link changes when more of the family's edits are captured. */
        String fileName() {
            EditCatalog.Member head = family.getFirst();
            float lines = commit.of(head.family()).orElseThrow().lines();
            return Long.toHexString(Hashes.text(head.key() + " " + commit.sha() + " " + lines));
        }
    }

    private static final int FORMAT = 3;
    /** The rest of a longer line is data. */
    private static final int LONGEST_LINE = 400;

    /** By {@link Wanted#fileName}. One run of git reads all that have no file yet. A commit whose files git lacks is left out. */
    Map<String, Landing> of(History history, List<Wanted> wanted) {
        Map<String, Landing> found = new HashMap<>();
        Map<String, List<Wanted>> unread = new LinkedHashMap<>();
        for (Wanted each : wanted) {
            fileOf(each)
                    .read(LandedLines::read)
                    .ifPresentOrElse(
                            landing -> found.put(each.fileName(), landing),
                            () -> unread.computeIfAbsent(each.commit().sha(), _ -> new ArrayList<>())
                                    .add(each));
        }
        if (!unread.isEmpty()) {
            // Not with its parents: a store that has just been deleted must not come back.
            boolean canKeep = store.landed().toFile().mkdir() || Files.isDirectory(store.landed());
            history.verbatim(List.copyOf(unread.keySet()), patch -> {
                for (Wanted each : patch.partial() ? List.<Wanted>of() : unread.getOrDefault(patch.sha(), List.of())) {
                    Landing landing = landingOf(patch, each.family());
                    if (canKeep) {
                        fileOf(each).write(out -> write(landing, out));
                    }
                    found.put(each.fileName(), landing);
                }
            });
        }
        return found;
    }

    /** Deletes the files of all other commits, and returns those of the given ones that have none. */
    List<Wanted> retain(List<Wanted> wanted) {
        Map<String, Wanted> missing = new LinkedHashMap<>();
        wanted.forEach(each -> missing.put(each.fileName(), each));
        for (Path file : SafeFiles.list(store.landed())) {
            if (missing.remove(file.getFileName().toString()) == null && store.isWritable()) {
                SafeFiles.delete(file);
            }
        }
        return List.copyOf(missing.values());
    }

    private CacheFile fileOf(Wanted wanted) {
        return new CacheFile(store.landed().resolve(wanted.fileName()), FORMAT);
    }

    private static Landing landingOf(Patch patch, List<EditCatalog.Member> family) {
        LongHashSet written = new LongHashSet();
        Set<String> edited = new HashSet<>();
        for (EditCatalog.Member member : family) {
            for (CodeChanges.Edit edit : member.work().edits()) {
                written.addAll(edit.lines());
                edited.add(edit.path());
            }
        }
        Map<String, List<Line>> files = new HashMap<>();
        for (Patch.FilePatch file : patch.files()) {
            List<String> dense = file.added().stream().map(Hashes::dense).toList();
            WrittenLines added = WrittenLines.ofUsualBreaks(file.path(), dense, written);
            boolean isEdited = edited.contains(file.path()) || edited.contains(file.oldPath());
            List<Line> lines = new ArrayList<>();
            for (int at = 0; at < dense.size(); at++) {
                // Undoing a formatter takes long, and is of no use in a file that the family never edited.
                if (isEdited || written.contains(Hashes.text(dense.get(at)))) {
                    for (String line : added.writtenAt(at)) {
                        int id = LineChanges.idOf(Hashes.text(line));
                        lines.add(new Line(
                                id,
                                LineWeights.weight(line),
                                termsOf(file.added().get(at))));
                    }
                }
            }
            if (!lines.isEmpty()) {
                files.put(file.path(), lines);
            }
        }
        return new Landing(patch.sha(), patch.committed(), files);
    }

    private static int[] termsOf(String line) {
        return CodeAnalyzer.INSTANCE.words(Titles.cut(line.strip(), LONGEST_LINE)).stream()
                .mapToInt(word -> word.term().hashCode())
                .distinct()
                .toArray();
    }

    private static void write(Landing landing, DataOutput out) throws IOException {
        out.writeString(landing.commit());
        out.writeLong(landing.committed());
        ListCodec.write(out, landing.files().entrySet(), file -> {
            out.writeString(file.getKey());
            ListCodec.write(out, file.getValue(), line -> {
                out.writeInt(line.id());
                out.writeInt(Float.floatToIntBits(line.weight()));
                ListCodec.writeInts(out, line.terms());
            });
        });
    }

    private static Landing read(DataInput in) throws IOException {
        IOSupplier<Line> line =
                () -> new Line(in.readInt(), Float.intBitsToFloat(in.readInt()), ListCodec.readInts(in));
        return new Landing(
                in.readString(),
                in.readLong(),
                ListCodec.readMap(in, () -> Map.entry(in.readString(), ListCodec.read(in, line))));
    }
}
