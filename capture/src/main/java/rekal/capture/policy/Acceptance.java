package rekal.capture.policy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import rekal.capture.StateFolder;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/**
 * A user's yes to a policy, for one clone. The clone's git config has only a random id, and the policy lies under that id in the
 * user's state folder. So the yes moves with the clone, and a clone that comes from someone else brings none.
 */
public record Acceptance(String id, Policy policy) {
    public static final String KEY = "rekal.accepted";
    public static final String FOLDER = "policies";

    private static final int FORMAT = 1;

    private record Saved(int format, Map<String, String> values, List<String> redact) {}

    public static Acceptance of(Policy policy) {
        return new Acceptance(UUID.randomUUID().toString(), policy);
    }

    /** The file that a value of {@link #KEY} stands for; empty if it is no id. */
    public static Optional<Path> file(String setting, Path home) {
        return Optional.of(setting.split(" ", 2)[0])
                .filter(id -> id.matches("[0-9a-f-]{36}"))
                .map(StateFolder.in(home).resolve(FOLDER)::resolve);
    }

    /** Empty if the file is not there, is damaged, or is of a later format. */
    public static Optional<Acceptance> read(Path file) {
        Json saved;
        try {
            saved = JsonText.parse(Files.readString(file));
        } catch (IOException _) {
            return Optional.empty();
        }
        if (saved.number("format") != FORMAT) {
            return Optional.empty();
        }
        Map<String, String> values = new HashMap<>();
        Policy.SINGLE.forEach(key -> values.put(key, saved.get("values").text(key)));
        values.values().removeIf(String::isEmpty);
        return Optional.of(new Acceptance(
                file.getFileName().toString(),
                new Policy(values, saved.get("redact").texts())));
    }

    /** The value of {@link #KEY}. git's hook reads its second word, to know whether to wake the worker. */
    public String setting() {
        return id + policy.value(Policy.SHARE).map(share -> " " + share).orElse("");
    }

    /** The text of the {@link #file}. */
    public String text() {
        return JsonText.write(new Saved(FORMAT, policy.values(), policy.redactions())) + "\n";
    }
}
