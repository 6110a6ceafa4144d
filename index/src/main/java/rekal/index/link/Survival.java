package rekal.index.link;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import rekal.capture.git.History;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.capture.store.CacheFile;
import rekal.capture.store.Store;
import rekal.index.lucene.ListCodec;

/**
 * Counts how many of a family's lines a commit has. Counts are kept for each file that a family edited, so when HEAD moves
 * only the files that changed are read again. For one thread at a time.
 */
final class Survival {
    /** The lines written, and those of them that are there. */
    record LineCounts(int written, int alive) {
        LineCounts plus(LineCounts other) {
            return new LineCounts(written + other.written, alive + other.alive);
        }
    }

    /** A family's edits of one file, and where their lines may be. */
    record Part(long key, List<CodeChanges.Edit> edits, List<String> homes) {
        static Part of(long family, List<CodeChanges.Edit> edits, List<String> homes) {
            return new Part(
                    Hashes.text(
                            family + " " + edits.size() + " " + edits.getLast().time() + " " + homes),
                    edits,
                    homes);
        }
    }

    private record Counted(LineCounts counts, long[] homes) {}

    private static final int FORMAT = 3;
    private static final int FILES_AT_A_TIME = 200;

    private final CacheFile file;
    private final Map<Long, Counted> counted = new HashMap<>();
    private String head = "";
    private boolean unsaved;

    Survival(Store store) {
        file = fileOf(store);
        file.read(this::read).ifPresent(commit -> head = commit);
    }

    static CacheFile fileOf(Store store) {
        return new CacheFile(store.survival(), FORMAT);
    }

    /** Counts the parts that have no count at a commit. An empty commit, as on an unborn branch, has no lines. */
    void count(History history, String commit, List<Part> parts) {
        if (!commit.equals(head)) {
            Optional<Set<String>> changed =
                    head.isEmpty() || commit.isEmpty() ? Optional.empty() : history.changedPaths(head, commit);
            LongHashSet stale = new LongHashSet();
            changed.ifPresent(paths -> paths.forEach(path -> stale.add(Hashes.text(path))));
            counted.values()
                    .removeIf(known ->
                            changed.isEmpty() || Arrays.stream(known.homes()).anyMatch(stale::contains));
            head = commit;
            unsaved = true;
        }
        Set<String> paths = new HashSet<>();
        List<Part> batch = new ArrayList<>();
        for (Part part : uncounted(parts)) {
            if (paths.size() >= FILES_AT_A_TIME) {
                countNow(history, batch, paths);
            }
            paths.addAll(part.homes());
            batch.add(part);
        }
        countNow(history, batch, paths);
    }

    /** The parts that have no count yet, sorted by file so that each file is read once. */
    List<Part> uncounted(List<Part> parts) {
        return parts.stream()
                .filter(part -> !counted.containsKey(part.key()))
                .sorted(Comparator.comparing(part -> part.homes().getFirst()))
                .toList();
    }

    private void countNow(History history, List<Part> parts, Set<String> paths) {
        Map<String, FileLines> files = new HashMap<>();
        if (!head.isEmpty()) {
            history.files(
                    head, paths, (path, text) -> files.put(path, new FileLines(path, text, writtenTo(path, parts))));
        }
        for (Part part : parts) {
            int alive = FileLines.surviving(
                            part.edits(),
                            part.homes().stream()
                                    .filter(files::containsKey)
                                    .map(files::get)
                                    .toList())
                    .size();
            counted.put(
                    part.key(),
                    new Counted(
                            new LineCounts(FileLines.distinctLines(part.edits()), alive),
                            part.homes().stream().mapToLong(Hashes::text).toArray()));
            unsaved = true;
        }
        parts.clear();
        paths.clear();
    }

    private static LongHashSet writtenTo(String home, List<Part> parts) {
        LongHashSet written = new LongHashSet();
        parts.stream()
                .filter(part -> part.homes().contains(home))
                .flatMap(part -> part.edits().stream())
                .forEach(edit -> written.addAll(edit.lines()));
        return written;
    }

    /** The counts of a part, which must have been {@linkplain #count counted}. */
    LineCounts of(Part part) {
        return requireNonNull(counted.get(part.key())).counts();
    }

    /** Forgets all but these parts. */
    void retain(List<Part> parts) {
        unsaved |= counted.keySet().retainAll(parts.stream().map(Part::key).collect(Collectors.toSet()));
    }

    void save() {
        if (unsaved) {
            unsaved = false;
            file.write(this::write);
        }
    }

    private void write(DataOutput out) throws IOException {
        ListCodec.write(out, counted.entrySet(), entry -> {
            out.writeLong(entry.getKey());
            out.writeVInt(entry.getValue().counts().written());
            out.writeVInt(entry.getValue().counts().alive());
            out.writeVInt(entry.getValue().homes().length);
            for (long home : entry.getValue().homes()) {
                out.writeLong(home);
            }
        });
        out.writeString(head);
    }

    private String read(DataInput in) throws IOException {
        for (int count = in.readVInt(); count > 0; count--) {
            long key = in.readLong();
            Counted known = new Counted(new LineCounts(in.readVInt(), in.readVInt()), new long[in.readVInt()]);
            in.readLongs(known.homes(), 0, known.homes().length);
            counted.put(key, known);
        }
        return in.readString();
    }
}
