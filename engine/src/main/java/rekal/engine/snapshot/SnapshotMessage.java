package rekal.engine.snapshot;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/**
 * The commit message of a snapshot. Its subject is JSON that describes the snapshot. Its body is JSON with the files'
 * permissions, which git does not keep: the usual mode of plain files and of executables, and every exception.
 */
final class SnapshotMessage {
    private static final int FORMAT = 1;
    private static final int OWNER_EXECUTE = 0x40;

    private SnapshotMessage() {}

    static String write(Frozen frozen, Map<String, Integer> modes) {
        Object subject = Json.object(
                "format", FORMAT,
                "time_ns", ChronoUnit.NANOS.between(Instant.EPOCH, frozen.time()),
                "message", frozen.message(),
                "files", frozen.files(),
                "worktree", frozen.workTree(),
                "head", frozen.head(),
                "branch", frozen.branch());
        List<Integer> usual = List.of(usualMode(modes.values(), false), usualMode(modes.values(), true));
        Map<String, Integer> unusual = new TreeMap<>(modes);
        unusual.values().removeIf(mode -> mode == WorkFiles.LINK || usual.contains(mode));
        return JsonText.write(subject) + "\n\n" + JsonText.write(Json.object("usual", usual, "modes", unusual)) + "\n";
    }

    private static int usualMode(Collection<Integer> modes, boolean executable) {
        Map<Integer, Long> counts = modes.stream()
                .filter(mode -> mode != WorkFiles.LINK && ((mode & OWNER_EXECUTE) != 0) == executable)
                .collect(Collectors.groupingBy(mode -> mode, Collectors.counting()));
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    static Frozen readSubject(String id, String tree, String subject) {
        Json facts = JsonText.parse(subject);
        if (facts.number("format") > FORMAT) {
            throw new RekalException("snapshot " + id + " has a newer format. Upgrade rekal.");
        }
        return new Frozen(
                id,
                Instant.EPOCH.plusNanos(facts.number("time_ns")),
                facts.text("message"),
                (int) facts.number("files"),
                facts.text("worktree"),
                facts.textOrNull("head"),
                facts.textOrNull("branch"),
                tree);
    }

    static int modeOf(Json body, String name, boolean executable) {
        Json exception = body.get("modes").get(name);
        Json usual = body.get("usual").items().get(executable ? 1 : 0);
        return (int) (exception.isPresent() ? exception : usual).number();
    }
}
