package rekal.index.survival;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.capture.store.CacheFile;
import rekal.capture.store.Store;
import rekal.index.link.EditCatalog;
import rekal.index.link.FileLines;
import rekal.index.link.LineChanges;
import rekal.index.link.Links;
import rekal.index.lucene.ListCodec;

/**
 * Finds which of a family's lines a commit has. That is kept for each file that a family edited, so when HEAD moves only the files
 * that changed are read again. For one thread at a time.
 */
final class Survival {
    /** The lines written, and those of them that are there. */
    record LineCounts(int written, int alive) {
        LineCounts plus(LineCounts other) {
            return new LineCounts(written + other.written, alive + other.alive);
        }
    }

    /** A family's edits of one file, and where their lines may be: that file first. */
    record Part(long key, List<CodeChanges.Edit> edits, List<String> homes) {
        static List<Part> allOf(Links links, List<EditCatalog.Member> group) {
            // Links that are not complete may lack what a line has turned into.
            String family = group.stream().mapToLong(EditCatalog.Member::key).sum() + " " + links.isComplete();
            Map<String, List<CodeChanges.Edit>> byPath = group.stream()
                    .sorted(Comparator.comparingInt(EditCatalog.Member::number))
                    .flatMap(member -> member.work().edits().stream())
                    .filter(edit -> edit.lines().length > 0 && edit.isInRepository())
                    .collect(Collectors.groupingBy(CodeChanges.Edit::path));
            return byPath.entrySet().stream()
                    .map(file -> of(family, file.getValue(), links.homesOf(file.getKey())))
                    .toList();
        }

        private static Part of(String family, List<CodeChanges.Edit> edits, List<String> homes) {
            long key = Hashes.text(
                    family + " " + edits.size() + " " + edits.getLast().time() + " " + homes);
            return new Part(key, edits, homes);
        }
    }

    /**
     * The ids of a part's lines that the commit has, sorted.
     *
     * @param distinct those that it has as they were written, and not just because any file might
     * @param others those that it has only as common lines, or in a changed form
     */
    record Presence(int[] distinct, int[] others) {
        boolean isDistinct(int line) {
            return Arrays.binarySearch(distinct, line) >= 0;
        }

        boolean has(int line) {
            return isDistinct(line) || Arrays.binarySearch(others, line) >= 0;
        }
    }

    /** {@code paths} are the hash codes of the files that were read for it. */
    private record Counted(int written, Presence presence, int[] paths) {}

    private static final int FORMAT = 5;
    private static final int FILES_AT_A_TIME = 200;

    private final @Nullable CacheFile file;
    private final Map<Long, Counted> counted = new HashMap<>();
    private String head = "";
    private boolean unsaved;

    /** With no store, nothing is read or saved. */
    Survival(@Nullable Store store) {
        file = store == null ? null : new CacheFile(store.survival(), FORMAT);
        if (file != null) {
            file.read(this::read).ifPresent(commit -> head = commit);
        }
    }

    /** Counts the parts that have no count at a commit. An empty commit, as on an unborn branch, has no lines. */
    void count(History history, String commit, List<Part> parts, Supplier<ChangeLog> changes) {
        if (!commit.equals(head)) {
            Optional<Set<String>> changed =
                    head.isEmpty() || commit.isEmpty() ? Optional.empty() : history.changedPaths(head, commit);
            IntHashSet stale = new IntHashSet();
            changed.ifPresent(paths -> paths.forEach(path -> stale.add(path.hashCode())));
            counted.values()
                    .removeIf(known ->
                            changed.isEmpty() || Arrays.stream(known.paths()).anyMatch(stale::contains));
            head = commit;
            unsaved = true;
        }
        Set<String> paths = new HashSet<>();
        List<Followed> batch = new ArrayList<>();
        for (Part part : uncounted(parts)) {
            if (paths.size() >= FILES_AT_A_TIME) {
                countNow(history, batch, paths);
            }
            batch.add(new Followed(part, changes.get().follow(part)));
            paths.addAll(batch.getLast().trails().paths());
        }
        countNow(history, batch, paths);
    }

    private record Followed(Part part, ChangeLog.Trails trails) {}

    /** The parts that have no count yet, sorted by file so that each file is read once. */
    List<Part> uncounted(List<Part> parts) {
        return parts.stream()
                .filter(part -> !counted.containsKey(part.key()))
                .sorted(Comparator.comparing(part -> part.homes().getFirst()))
                .toList();
    }

    private void countNow(History history, List<Followed> batch, Set<String> paths) {
        Map<String, FileLines> files = new HashMap<>();
        if (!head.isEmpty()) {
            history.files(
                    head, paths, (path, text) -> files.put(path, new FileLines(path, text, writtenTo(path, batch))));
        }
        for (Followed followed : batch) {
            counted.put(
                    followed.part().key(),
                    new Counted(
                            FileLines.distinctLines(followed.part().edits()),
                            presenceIn(files, followed),
                            followed.trails().paths().stream()
                                    .mapToInt(String::hashCode)
                                    .toArray()));
            unsaved = true;
        }
        batch.clear();
        paths.clear();
    }

    private static Presence presenceIn(Map<String, FileLines> files, Followed followed) {
        Function<Collection<String>, List<FileLines>> linesOf = paths ->
                paths.stream().filter(files::containsKey).map(files::get).toList();
        List<CodeChanges.Edit> edits = followed.part().edits();
        LongHashSet distinct =
                FileLines.surviving(edits, linesOf.apply(followed.part().homes()));
        List<FileLines> anywhere = linesOf.apply(followed.trails().paths());
        IntPredicate isThere = line -> anywhere.stream().anyMatch(file -> file.has(line));
        IntStream others = edits.stream()
                .flatMapToLong(edit -> Arrays.stream(edit.lines()))
                .filter(line -> !distinct.contains(line))
                .mapToInt(LineChanges::idOf)
                .distinct()
                .filter(line -> {
                    ChangeLog.Trail trail = followed.trails().trails().get(line);
                    return isThere.test(line)
                            || (trail != null
                                    && Arrays.stream(trail.successors().toArray())
                                            .anyMatch(isThere));
                });
        return new Presence(
                Arrays.stream(distinct.toArray())
                        .mapToInt(LineChanges::idOf)
                        .sorted()
                        .toArray(),
                others.sorted().toArray());
    }

    private static LongHashSet writtenTo(String home, List<Followed> batch) {
        LongHashSet written = new LongHashSet();
        batch.stream()
                .map(Followed::part)
                .filter(part -> part.homes().contains(home))
                .flatMap(part -> part.edits().stream())
                .forEach(edit -> written.addAll(edit.lines()));
        return written;
    }

    /** The counts of a part, which must have been {@linkplain #count counted}. */
    LineCounts of(Part part) {
        return new LineCounts(
                requireNonNull(counted.get(part.key())).written(),
                presenceOf(part).distinct().length);
    }

    Presence presenceOf(Part part) {
        return requireNonNull(counted.get(part.key())).presence();
    }

    /** Forgets all but these parts. */
    void retain(List<Part> parts) {
        unsaved |= counted.keySet().retainAll(parts.stream().map(Part::key).collect(Collectors.toSet()));
    }

    void save() {
        if (unsaved && file != null) {
            unsaved = false;
            file.write(this::write);
        }
    }

    private void write(DataOutput out) throws IOException {
        ListCodec.write(out, counted.entrySet(), entry -> {
            out.writeLong(entry.getKey());
            Counted known = entry.getValue();
            out.writeVInt(known.written());
            ListCodec.writeInts(out, known.presence().distinct());
            ListCodec.writeInts(out, known.presence().others());
            ListCodec.writeInts(out, known.paths());
        });
        out.writeString(head);
    }

    private String read(DataInput in) throws IOException {
        for (int count = in.readVInt(); count > 0; count--) {
            counted.put(
                    in.readLong(),
                    new Counted(
                            in.readVInt(),
                            new Presence(ListCodec.readInts(in), ListCodec.readInts(in)),
                            ListCodec.readInts(in)));
        }
        return in.readString();
    }
}
