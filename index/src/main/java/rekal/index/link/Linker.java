package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/** Brings links up to date. It reads the commits that are new, and those that are not older than new evidence. */
@API(status = INTERNAL)
public final class Linker {
    /** A commit command, and who ran it. */
    record Ran(EditCatalog.Member member, CodeChanges.CommitCommand command) {}

    private static final String TASK = "Linking commits";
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
    private final Map<String, List<Ran>> commands = new HashMap<>();
    private final LongHashSet fingerprints = new LongHashSet();

    /** Works on a copy of the links. */
    private Linker(History history, EditCatalog catalog, Links old, SortedSet<String> tips, Set<String> dropped) {
        this.history = history;
        this.catalog = catalog;
        commitCommands = new CommitCommands(history.repository(), catalog.members());
        knownLines = new KnownLines(history);
        links = new Links(
                catalog.version(),
                tips,
                history.cutOff(),
                catalog.members().stream().map(Links.Seen::of).toList(),
                new LinkedHashMap<>(),
                new HashMap<>(old.undone()),
                new HashMap<>(old.moves()));
        links.undone().keySet().removeAll(dropped);
        old.commits().values().stream()
                .filter(commit -> !dropped.contains(commit.sha()))
                .forEach(this::keep);
        for (EditCatalog.Member member : catalog.members()) {
            for (CodeChanges.CommitCommand command : member.work().commands()) {
                Stream.of(
                                command.subject(),
                                command.hash()
                                        .substring(
                                                0,
                                                Math.min(
                                                        SHORT_HASH,
                                                        command.hash().length())))
                        .forEach(key -> commands.computeIfAbsent(key, _ -> new ArrayList<>())
                                .add(new Ran(member, command)));
            }
        }
    }

    /** The links for these works and tips; empty if that would mean reading more than {@code most} commits. */
    public static Optional<Links> update(
            History history, EditCatalog catalog, SortedSet<String> tips, Links old, int most, Progress progress) {
        OptionalLong first = catalog.members().stream()
                .flatMapToLong(member -> times(member.work(), 0, 0))
                .min();
        long start = first.orElse(0);
        Optional<List<History.Node>> added =
                first.isEmpty() ? Optional.of(List.of()) : history.walk(tips, old.tips(), start);
        Optional<List<History.Node>> gone = added.flatMap(nodes -> gone(history, old, tips, nodes));
        if (gone.isEmpty()
                || !continues(catalog, old)
                || !(old.version().isEmpty() || old.cutOff().equals(history.cutOff()))) {
            // git has pruned what the links were made from, the ledger is another, or a shallow clone was deepened.
            return old.version().isEmpty()
                    ? Optional.empty()
                    : update(history, catalog, tips, Links.none(), most, progress);
        }
        OptionalLong since = old.tips().isEmpty()
                ? OptionalLong.empty()
                : catalog.members().stream()
                        .flatMapToLong(member -> unseen(member, old))
                        .min();
        List<History.Node> again = since.isEmpty()
                ? List.of()
                : history.walk(tips, List.of(), since.getAsLong()).orElse(List.of());
        SequencedSet<String> wanted = new LinkedHashSet<>();
        added.get().forEach(node -> wanted.add(node.sha()));
        again.forEach(node -> wanted.addLast(node.sha()));
        if (wanted.size() > most) {
            return Optional.empty();
        }
        Set<String> dropped = new HashSet<>(wanted);
        gone.get().forEach(node -> dropped.add(node.sha()));
        Linker linker = new Linker(history, catalog, old, tips, dropped);
        linker.read(List.copyOf(wanted), progress);
        return Optional.of(linker.links);
    }

    /** The links of any commits, also those that no branch has. Those without a link are left out. */
    public static List<LinkedCommit> linksOf(History history, EditCatalog catalog, Links known, List<String> commits) {
        List<String> unknown = commits.stream()
                .filter(sha -> !known.commits().containsKey(sha))
                .toList();
        Links all = known;
        if (!unknown.isEmpty()) {
            Linker linker = new Linker(history, catalog, known, known.tips(), Set.of());
            linker.read(unknown, Progress.NONE);
            all = linker.links;
        }
        return commits.stream()
                .filter(all.commits()::containsKey)
                .map(all.commits()::get)
                .toList();
    }

    private static Optional<List<History.Node>> gone(
            History history, Links old, Set<String> tips, List<History.Node> added) {
        Set<String> left = new HashSet<>(old.tips());
        left.removeAll(tips);
        added.forEach(node -> node.parents().forEach(left::remove));
        return history.walk(left, tips, 0);
    }

    private static boolean continues(EditCatalog catalog, Links old) {
        return old.seen().size() <= catalog.members().size()
                && IntStream.range(0, old.seen().size()).allMatch(number -> {
                    EditCatalog.Member member = catalog.members().get(number);
                    return old.seen().get(number).key() == member.key()
                            && old.seen().get(number).family() == member.family();
                });
    }

    /** The earliest times of the commits that a session's new work may be evidence for. */
    private static LongStream unseen(EditCatalog.Member member, Links old) {
        Links.Seen seen = member.number() < old.seen().size() ? old.seen().get(member.number()) : null;
        // An edit is taken back when its failure is captured later.
        return seen == null || seen.edits() > member.work().edits().size()
                ? times(member.work(), 0, 0)
                : times(member.work(), seen.edits(), seen.commands());
    }

    private static LongStream times(CodeChanges work, int seenEdits, int seenCommands) {
        return LongStream.concat(
                work.edits().stream().skip(seenEdits).mapToLong(edit -> edit.time() - Attribution.SKEW),
                work.commands().stream()
                        .skip(seenCommands)
                        .mapToLong(command -> command.time() - Attribution.COMMAND_TIME));
    }

    private void read(List<String> commits, Progress progress) {
        List<Patch> patches = new ArrayList<>();
        AtomicInteger lines = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        history.patches(commits, patch -> {
            patches.add(patch);
            progress.report(TASK, done.incrementAndGet(), commits.size());
            if (lines.addAndGet(patch.lineCount() + 1) > LINES_AT_A_TIME) {
                link(patches);
                patches.clear();
                lines.set(0);
            }
        });
        link(patches);
    }

    private void link(List<Patch> read) {
        Map<String, List<EditCatalog.Authored>> edits =
                catalog.editsOf(read.stream().flatMap(Linker::pathsOf).collect(Collectors.toSet()));
        Map<String, LongHashSet> written = new HashMap<>();
        edits.forEach((path, authored) -> authored.forEach(each -> written.computeIfAbsent(path, _ -> new LongHashSet())
                .addAll(each.edit().lines())));
        LongHashSet nothing = new LongHashSet();
        List<Patch> patches = read.stream()
                .map(patch -> patch.with(file -> Spellings.asWritten(file, written.getOrDefault(file.path(), nothing))))
                .toList();
        Lookup lookup = new Lookup(patches, edits);
        for (Patch patch : patches) {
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
                        found));
            }
        }
    }

    private static long sum(List<String> lines) {
        return lines.stream().mapToLong(Hashes::text).sum();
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

        private Lookup(List<Patch> patches, Map<String, List<EditCatalog.Authored>> edits) {
            LongHashSet lines = new LongHashSet();
            patches.forEach(patch -> patch.files()
                    .forEach(file -> Stream.concat(file.added().stream(), file.removed().stream())
                            .filter(line -> LineWeights.weight(line) > 0)
                            .forEach(line -> lines.add(Hashes.text(line)))));
            writers = catalog.writersOf(lines);
            this.edits = edits;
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
            return Stream.of(patch.subject(), patch.sha().substring(0, SHORT_HASH))
                    .flatMap(key -> commands.getOrDefault(key, List.of()).stream())
                    .filter(ran -> commitCommands.made(ran.command(), patch))
                    .toList();
        }

        List<LinkedCommit> commitsOf(int family) {
            return byFamily.getOrDefault(family, List.of());
        }
    }
}
