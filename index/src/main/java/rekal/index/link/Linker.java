package rekal.index.link;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/** Reads commits, and links them in the order given. */
public final class Linker {
    private static final int LINES_AT_A_TIME = 50_000;

    /** Lines count as moved when those that turn up in another file weigh this much together. */
    private static final float MOVED_LINES = 3;

    private final History history;
    private final EditCatalog catalog;
    private final Links links;
    private final CommitCommands commitCommands;
    private final KnownLines knownLines;
    private final Map<Integer, List<LinkedCommit>> byFamily = new HashMap<>();

    private final LongHashSet fingerprints = new LongHashSet();
    private final LineChangeFinder lineChanges = new LineChangeFinder();

    /** Adds to the given links. Those of the {@code later} commits are not taken into account for the new ones. */
    Linker(History history, EditCatalog catalog, Links links, Set<String> later) {
        this.history = history;
        this.catalog = catalog;
        this.links = links;
        commitCommands = new CommitCommands(history.repository(), catalog.members());
        knownLines = new KnownLines(history);
        links.commits().values().stream()
                .filter(commit -> !later.contains(commit.sha()))
                .forEach(this::remember);
        links.changes().values().forEach(lineChanges::remember);
    }

    /** A copy of some links that also has those of further commits, given oldest first. */
    public static Links including(History history, EditCatalog catalog, Links known, List<String> commits) {
        List<String> unknown = known.unlinked(commits);
        if (unknown.isEmpty()) {
            return known;
        }
        // Links without a version count as absent, so the copy gets the catalog's.
        Links all = known.updatedTo(
                        catalog, known.tips(), known.view(), known.partial().packs())
                .mutableCopyWithout(Set.of());
        new Linker(history, catalog, all, Set.of()).read(unknown, _ -> {});
        return all;
    }

    /** The links of any commits, also those that no branch has. Those without a link are left out. */
    public static List<LinkedCommit> linksOf(History history, EditCatalog catalog, Links known, List<String> commits) {
        Links all = including(history, catalog, known, commits);
        return commits.stream()
                .filter(all.commits()::containsKey)
                .map(all.commits()::get)
                .toList();
    }

    /** Links commits, and returns those that some session's work {@linkplain WorkLookup#touches touches}. */
    List<String> read(List<String> commits, IntConsumer progress) {
        List<String> touched = new ArrayList<>();
        List<Patch> patches = new ArrayList<>();
        AtomicInteger lines = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        history.patches(commits, patch -> {
            patches.add(patch);
            progress.accept(done.incrementAndGet());
            if (lines.addAndGet(patch.lineCount() + 1) > LINES_AT_A_TIME) {
                link(patches, touched);
                patches.clear();
                lines.set(0);
            }
        });
        if (!patches.isEmpty()) {
            link(patches, touched);
        }
        return touched;
    }

    private void link(List<Patch> read, List<String> touched) {
        Map<String, List<EditCatalog.Authored>> edits =
                catalog.editsOf(read.stream().flatMap(WorkLookup::pathsOf).collect(Collectors.toSet()));
        Map<String, LongHashSet> written = new HashMap<>();
        edits.forEach((path, authored) -> authored.forEach(each -> written.computeIfAbsent(path, _ -> new LongHashSet())
                .addAll(each.edit().lines())));
        LongHashSet nothing = new LongHashSet();
        List<Patch> patches = read.stream()
                .map(patch ->
                        patch.with(file -> LineVariants.asWritten(file, written.getOrDefault(file.path(), nothing))))
                .toList();
        WorkLookup lookup = new WorkLookup(catalog, commitCommands, patches, edits);
        for (int at = 0; at < patches.size(); at++) {
            Patch patch = patches.get(at);
            if (patch.partial()) {
                links.partial().commits().add(patch.sha());
            }
            if (lookup.touches(patch)) {
                touched.add(patch.sha());
            }
            long fingerprint = patch.files().stream()
                    .mapToLong(file -> sum(file.added()) - sum(file.removed()))
                    .sum();
            boolean revert = patch.saysItReverts() || (fingerprint != 0 && fingerprints.contains(-fingerprint));
            List<LinkedCommit.Link> found = new Attribution(patch, revert, lookup, byFamily, knownLines).links();
            if (revert) {
                links.undone().put(patch.sha(), removedBy(patch, lookup));
            }
            noteMoves(patch, lookup);
            lineChanges.in(patch, lookup).ifPresent(changes -> links.changes().put(patch.sha(), changes));
            if (!found.isEmpty()) {
                LinkedCommit commit = new LinkedCommit(
                        patch.sha(),
                        patch.authored(),
                        patch.committed(),
                        fingerprint,
                        WorkLookup.pathsOf(patch).distinct().toList(),
                        WrittenLines.respelt(read.get(at), written),
                        found);
                links.commits().put(commit.sha(), commit);
                remember(commit);
            }
        }
    }

    private static long sum(List<String> lines) {
        return lines.stream().mapToLong(Hashes::text).sum();
    }

    private void remember(LinkedCommit commit) {
        fingerprints.add(commit.fingerprint());
        commit.links()
                .forEach(link -> byFamily.computeIfAbsent(link.family(), _ -> new ArrayList<>())
                        .add(commit));
    }

    /** The weight of each family's lines that a revert takes out, less what it brings back. */
    private static Map<Integer, Float> removedBy(Patch patch, WorkLookup lookup) {
        Map<Integer, Float> removed = new HashMap<>();
        for (Patch.FilePatch file : patch.files()) {
            file.removed()
                    .forEach(line -> familiesOf(line, file, patch, lookup)
                            .forEach(family -> removed.merge(family, LineWeights.weight(line), Float::sum)));
            file.added()
                    .forEach(line -> familiesOf(line, file, patch, lookup)
                            .forEach(family -> removed.merge(family, -LineWeights.weight(line), Float::sum)));
        }
        return removed;
    }

    private static Stream<Integer> familiesOf(String line, Patch.FilePatch file, Patch patch, WorkLookup lookup) {
        return lookup.writersOf(line).stream()
                .filter(writer -> writer.edit().time() < patch.committed()
                        && (writer.edit().path().equals(file.oldPath()) || LineWeights.weight(line) == 1))
                .map(writer -> writer.member().family())
                .distinct();
    }

    /** Records renames, and files that gain lines which a session wrote to another file. */
    private void noteMoves(Patch patch, WorkLookup lookup) {
        for (Patch.FilePatch file : patch.files()) {
            Map<String, Float> from = new HashMap<>(Map.of(file.oldPath(), MOVED_LINES));
            for (String line : file.added()) {
                List<EditCatalog.Authored> writers = lookup.writersOf(line);
                if (writers.isEmpty() || LineWeights.weight(line) < 1) {
                    continue;
                }
                CodeChanges.Edit first = writers.getFirst().edit();
                if (writers.stream().allMatch(writer -> writer.edit().path().equals(first.path()))) {
                    // Each line of a short edit counts more, so that half of them are enough.
                    from.merge(first.path(), Math.max(1, 2 * MOVED_LINES / first.lines().length), Float::sum);
                }
            }
            from.forEach((path, weight) -> {
                if (weight >= MOVED_LINES && !path.equals(file.path())) {
                    SortedSet<String> homes = new TreeSet<>(links.moves().getOrDefault(path, Set.of()));
                    homes.add(file.path());
                    links.moves().put(path, homes);
                }
            });
        }
    }
}
