package rekal.index.link;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/** The edits and commit commands that may be evidence for a batch of commits, gathered in one pass. */
final class WorkLookup {
    /** A commit command, and who ran it. */
    record CommandRun(EditCatalog.Member member, CodeChanges.CommitCommand command) {}

    /** Every short hash that git prints is at least this long. */
    private static final int SHORT_HASH = 7;

    private final CommitCommands commitCommands;
    private final Map<Long, List<EditCatalog.Authored>> writers;
    private final Map<String, List<EditCatalog.Authored>> edits;

    /** By the subject and by the short hash of each commit. */
    private final Map<String, List<CommandRun>> commands = new HashMap<>();

    /** {@code edits} are those of the patches' files, by path. */
    WorkLookup(
            EditCatalog catalog,
            CommitCommands commitCommands,
            List<Patch> patches,
            Map<String, List<EditCatalog.Authored>> edits) {
        this.commitCommands = commitCommands;
        this.edits = edits;
        LongHashSet lines = new LongHashSet();
        patches.stream()
                .flatMap(WorkLookup::linesOf)
                .filter(line -> LineWeights.weight(line) > 0)
                .forEach(line -> lines.add(Hashes.text(line)));
        writers = catalog.writersOf(lines);
        patches.stream().flatMap(WorkLookup::namesOf).forEach(name -> commands.put(name, new ArrayList<>()));
        for (EditCatalog.Member member : catalog.members()) {
            for (CodeChanges.CommitCommand command : member.work().commands()) {
                for (String name : List.of(command.subject(), shortHash(command.hash()))) {
                    if (commands.containsKey(name)) {
                        commands.get(name).add(new CommandRun(member, command));
                    }
                }
            }
        }
    }

    static Stream<String> pathsOf(Patch patch) {
        return patch.files().stream().flatMap(file -> Stream.of(file.path(), file.oldPath()));
    }

    private static Stream<String> linesOf(Patch patch) {
        return patch.files().stream().flatMap(file -> Stream.concat(file.added().stream(), file.removed().stream()));
    }

    private static Stream<String> namesOf(Patch patch) {
        return Stream.of(patch.subject(), shortHash(patch.sha()));
    }

    private static String shortHash(String hash) {
        return hash.substring(0, Math.min(SHORT_HASH, hash.length()));
    }

    /** Whether any session edited one of a commit's files, wrote one of its lines, or ran its command. */
    boolean touches(Patch patch) {
        return pathsOf(patch).anyMatch(edits::containsKey)
                || !commandsOf(patch).isEmpty()
                || linesOf(patch).anyMatch(line -> !writersOf(line).isEmpty());
    }

    List<EditCatalog.Authored> writersOf(String line) {
        return writers.getOrDefault(Hashes.text(line), List.of());
    }

    List<EditCatalog.Authored> editsOf(String path) {
        return edits.getOrDefault(path, List.of());
    }

    List<CommandRun> commandsOf(Patch patch) {
        return namesOf(patch)
                .flatMap(name -> commands.getOrDefault(name, List.of()).stream())
                .filter(run -> commitCommands.made(run.command(), patch))
                .toList();
    }
}
