package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/** Reads commits, and links them in the order given. */
@API(status = INTERNAL)
public final class Linker {
    /** A commit command, and who ran it. */
    record Ran(EditCatalog.Member member, CodeChanges.CommitCommand command) {}

    private static final int LINES_AT_A_TIME = 50_000;

    /** A file whose lines turn up in another has moved there from this weight on. */
    private static final float MOVED_LINES = 3;

    /** Every short hash that git prints is at least this long. */
    private static final int SHORT_HASH = 7;

    private final History history;
    private final EditCatalog catalog;
    private final Links links;
    private final CommitCommands commitCommands;
    private final KnownLines knownLines;
    private final Map<Integer, List<LinkedCommit>> byFamily = new HashMap<>();

    private final LongHashSet fingerprints = new LongHashSet();

    /** Works on a copy of the links. Those of the {@code later} commits are kept, but have no say in the new ones. */
    Linker(
            History history,
            EditCatalog catalog,
            Links old,
            SortedSet<String> tips,
            Set<String> dropped,
            Set<String> later) {
        this.history = history;
        this.catalog = catalog;
        commitCommands = new CommitCommands(history.repository(), catalog.members());
        knownLines = new KnownLines(history);
        links = new Links(
                catalog.version(),
                tips,
                old.view(),
                old.lacking().without(dropped),
                Links.seenIn(catalog),
                new LinkedHashMap<>(),
                new HashMap<>(old.undone()),
                new HashMap<>(old.moves()),
                old.backlog());
        links.undone().keySet().removeAll(dropped);
        old.commits().values().stream()
                .filter(commit -> !dropped.contains(commit.sha()))
                .forEach(commit -> {
                    if (later.contains(commit.sha())) {
                        links.commits().put(commit.sha(), commit);
                    } else {
                        keep(commit);
                    }
                });
    }

    /** A copy of some links that also has those of further commits, given oldest first. */
    public static Links including(History history, EditCatalog catalog, Links known, List<String> commits) {
        List<String> unknown = commits.stream()
                .filter(sha -> !known.commits().containsKey(sha))
                .toList();
        if (unknown.isEmpty()) {
            return known;
        }
        Linker linker = new Linker(history, catalog, known, known.tips(), Set.of(), Set.of());
        linker.read(unknown, _ -> {});
        return linker.links;
    }

    /** The links of any commits, also those that no branch has. Those without a link are left out. */
    public static List<LinkedCommit> linksOf(History history, EditCatalog catalog, Links known, List<String> commits) {
        Links all = including(history, catalog, known, commits);
        return commits.stream()
                .filter(all.commits()::containsKey)
                .map(all.commits()::get)
                .toList();
    }

    Links links() {
        return links;
    }

    /** Returns those of the commits that some session's work bears on. */
    List<String> read(List<String> commits, IntConsumer progress) {
        List<String> concerned = new ArrayList<>();
        List<Patch> patches = new ArrayList<>();
        AtomicInteger lines = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        history.patches(commits, patch -> {
            patches.add(patch);
            progress.accept(done.incrementAndGet());
            if (lines.addAndGet(patch.lineCount() + 1) > LINES_AT_A_TIME) {
                link(patches, concerned);
                patches.clear();
                lines.set(0);
            }
        });
        link(patches, concerned);
        return concerned;
    }

    private void link(List<Patch> read, List<String> concerned) {
        Map<String, List<EditCatalog.Authored>> edits =
                catalog.editsOf(read.stream().flatMap(Linker::pathsOf).collect(Collectors.toSet()));
        Map<String, LongHashSet> written = new HashMap<>();
        edits.forEach((path, authored) -> authored.forEach(each -> written.computeIfAbsent(path, _ -> new LongHashSet())
                .addAll(each.edit().lines())));
        LongHashSet nothing = new LongHashSet();
        List<Patch> patches = read.stream()
                .map(patch -> patch.with(file -> LineVariants.asWritten(file, written.getOrDefault(file.path(), nothing))))
                .toList();
        Lookup lookup = new Lookup(patches, edits);
        for (int at = 0; at < patches.size(); at++) {
            Patch patch = patches.get(at);
            if (patch.partial()) {
                links.lacking().commits().add(patch.sha());
            }
            if (lookup.bearsOn(patch)) {
                concerned.add(patch.sha());
            }
            long fingerprint = patch.files().stream()
                    .mapToLong(file -> sum(file.added()) - sum(file.removed()))
                    .sum();
            boolean revert = patch.saysItReverts() || (fingerprint != 0 && fingerprints.contains(-fingerprint));
            List<LinkedCommit.Link> found = new Attribution(patch, lookup, revert).links();
            if (revert) {
                links.undone().put(patch.sha(), removedBy(patch, lookup));
            }
            noteMoves(patch, lookup);
            if (!found.isEmpty()) {
                keep(new LinkedCommit(
                        patch.sha(),
                        patch.authored(),
                        patch.committed(),
                        fingerprint,
                        pathsOf(patch).distinct().toList(),
                        WrittenLines.respelt(read.get(at), written),
                        found));
            }
        }
    }

    private static long sum(List<String> lines) {
        return lines.stream().mapToLong(Hashes::text).sum();
    }

    private static Stream<String> namesOf(Patch patch) {
        return Stream.of(patch.subject(), patch.sha().substring(0, SHORT_HASH));
    }

    private static Stream<String> pathsOf(Patch patch) {
        return patch.files().stream().flatMap(file -> Stream.of(file.path(), file.oldPath()));
    }

    private void keep(LinkedCommit commit) {
        links.commits().put(commit.sha(), commit);
        fingerprints.add(commit.fingerprint());
        commit.links()
                .forEach(link -> byFamily.computeIfAbsent(link.family(), _ -> new ArrayList<>())
                        .add(commit));
    }

    /** The weight of each family's lines that a revert takes out, less what it brings back. */
    private static Map<Integer, Float> removedBy(Patch patch, Lookup lookup) {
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

    private static Stream<Integer> familiesOf(String line, Patch.FilePatch file, Patch patch, Lookup lookup) {
        return lookup.writersOf(line).stream()
                .filter(writer -> writer.edit().time() < patch.committed()
                        && (writer.edit().path().equals(file.oldPath()) || LineWeights.weight(line) == 1))
                .map(writer -> writer.member().family())
                .distinct();
    }

    /** Notes renames, and the files in which lines that were written to another turn up. */
    private void noteMoves(Patch patch, Lookup lookup) {
        for (Patch.FilePatch file : patch.files()) {
            Map<String, Float> from = new HashMap<>(Map.of(file.oldPath(), MOVED_LINES));
            for (String line : file.added()) {
                List<EditCatalog.Authored> writers = lookup.writersOf(line);
                if (!writers.isEmpty()
                        && LineWeights.weight(line) == 1
                        && writers.stream()
                                .allMatch(writer -> writer.edit()
                                        .path()
                                        .equals(writers.getFirst().edit().path()))) {
                    // A short file is moved with fewer lines than that.
                    from.merge(
                            writers.getFirst().edit().path(),
                            Math.max(
                                    1,
                                    2 * MOVED_LINES / writers.getFirst().edit().lines().length),
                            Float::sum);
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

    /** The work that bears on some commits, gathered in one pass over all of it. */
    final class Lookup {
        private final Map<Long, List<EditCatalog.Authored>> writers;
        private final Map<String, List<EditCatalog.Authored>> edits;

        /** By the subject and by the short hash of each commit. */
        private final Map<String, List<Ran>> commands = new HashMap<>();

        private Lookup(List<Patch> patches, Map<String, List<EditCatalog.Authored>> edits) {
            LongHashSet lines = new LongHashSet();
            patches.forEach(patch -> patch.files()
                    .forEach(file -> Stream.concat(file.added().stream(), file.removed().stream())
                            .filter(line -> LineWeights.weight(line) > 0)
                            .forEach(line -> lines.add(Hashes.text(line)))));
            writers = catalog.writersOf(lines);
            this.edits = edits;
            patches.stream().flatMap(Linker::namesOf).forEach(name -> commands.put(name, new ArrayList<>()));
            for (EditCatalog.Member member : patches.isEmpty() ? List.<EditCatalog.Member>of() : catalog.members()) {
                for (CodeChanges.CommitCommand command : member.work().commands()) {
                    noteIfNamed(command.subject(), member, command);
                    noteIfNamed(
                            command.hash()
                                    .substring(
                                            0,
                                            Math.min(SHORT_HASH, command.hash().length())),
                            member,
                            command);
                }
            }
        }

        private void noteIfNamed(String name, EditCatalog.Member member, CodeChanges.CommitCommand command) {
            List<Ran> named = commands.get(name);
            if (named != null) {
                named.add(new Ran(member, command));
            }
        }

        private boolean bearsOn(Patch patch) {
            return pathsOf(patch).anyMatch(edits::containsKey)
                    || !commandsOf(patch).isEmpty()
                    || patch.files().stream()
                            .flatMap(file -> Stream.concat(file.added().stream(), file.removed().stream()))
                            .anyMatch(line -> !writersOf(line).isEmpty());
        }

        LongPredicate knownBefore(Patch patch) {
            return knownLines.before(patch);
        }

        List<EditCatalog.Authored> writersOf(String line) {
            return writers.getOrDefault(Hashes.text(line), List.of());
        }

        List<EditCatalog.Authored> editsOf(String path) {
            return edits.getOrDefault(path, List.of());
        }

        List<Ran> commandsOf(Patch patch) {
            return namesOf(patch)
                    .flatMap(key -> commands.getOrDefault(key, List.of()).stream())
                    .filter(ran -> commitCommands.made(ran.command(), patch))
                    .toList();
        }

        List<LinkedCommit> commitsOf(int family) {
            return byFamily.getOrDefault(family, List.of());
        }
    }
}
