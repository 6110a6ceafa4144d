package rekal.agents.codex;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.PathTracker;
import rekal.capture.json.Json;
import rekal.capture.reader.Findings;
import rekal.capture.reader.JsonLines;
import rekal.capture.session.Event;

/**
 * Finds the turns that a revert left behind.
 *
 * <p>Codex reverts a thread by starting another rollout, named {@code …THREAD_ROLLOUT.jsonl}. Its {@code history_base} names
 * the rollout that it goes on from, and how many of that one's bytes count. After a revert to the start it has none. A
 * fork has a base too, but is another thread, and takes nothing back.
 */
final class Reverts {
    private static final Pattern ROLLOUT_ID = Pattern.compile("_([^_.]+)\\.jsonl");

    private final Path file;
    private final List<Path> rollouts = new ArrayList<>();

    private Reverts(Path file, String thread) {
        this.file = file;
        Findings found = new Findings();
        Codex.foldersIn(Codex.homeOf(file))
                .forEach(folder ->
                        found.walk(folder, "", other -> nameOf(other).contains(thread) && Codex.isRollout(other)));
        found.files().forEach(other -> rollouts.add(other.path()));
    }

    static boolean isOne(Path file) {
        return ROLLOUT_ID.matcher(nameOf(file)).find();
    }

    /** The turns of the thread's earlier rollouts that this one does not go on from. No later revert brings them back. */
    static List<UUID> undoneBy(Path file, String thread) throws IOException {
        return new Reverts(file, thread).undone();
    }

    private List<UUID> undone() throws IOException {
        Map<Path, Long> keptBytes = lineage();
        Set<UUID> undone = new LinkedHashSet<>();
        for (Path rollout : rollouts) {
            // Names go by time, and so do the ids after it.
            if (keptBytes.containsKey(rollout)
                    || !isOne(rollout)
                    || nameOf(rollout).compareTo(nameOf(file)) < 0) {
                undone.addAll(turnsIn(rollout, Long.MAX_VALUE));
            }
        }
        for (Map.Entry<Path, Long> kept : keptBytes.entrySet()) {
            turnsIn(kept.getKey(), kept.getValue()).forEach(undone::remove);
        }
        return List.copyOf(undone);
    }

    /** This rollout and those that it goes on from, with the bytes of each that count. */
    private Map<Path, Long> lineage() throws IOException {
        Map<Path, Long> keptBytes = new HashMap<>();
        Optional<Path> rollout = Optional.of(file);
        long bytes = Long.MAX_VALUE;
        while (rollout.isPresent() && keptBytes.putIfAbsent(rollout.orElseThrow(), bytes) == null) {
            Json base = baseOf(rollout.orElseThrow());
            bytes = base.number("end_byte_offset");
            rollout = rollouts.stream()
                    .filter(other -> idOf(other).equals(base.text("thread_id")))
                    .findFirst();
        }
        return keptBytes;
    }

    private static Json baseOf(Path rollout) throws IOException {
        CodexParser header = new CodexParser(rollout, Json.ABSENT, new PathTracker(_ -> {}));
        JsonLines.readStart(rollout, 1, header);
        return header.historyBase();
    }

    private static List<UUID> turnsIn(Path rollout, long bytes) throws IOException {
        List<UUID> keys = new ArrayList<>();
        PathTracker path = new PathTracker(event -> {
            if (event instanceof Event.Turn turn) {
                keys.add(turn.key());
            }
        });
        JsonLines.readStart(rollout, bytes, new CodexParser(rollout, Json.ABSENT, path));
        return keys;
    }

    /** A thread's first rollout has the thread's id. */
    private static String idOf(Path rollout) {
        Matcher own = ROLLOUT_ID.matcher(nameOf(rollout));
        return own.find() ? own.group(1) : CodexParser.idInName(rollout);
    }

    private static String nameOf(Path rollout) {
        return String.valueOf(rollout.getFileName());
    }
}
