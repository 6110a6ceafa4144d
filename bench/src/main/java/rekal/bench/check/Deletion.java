package rekal.bench.check;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.bench.corpus.RecordedCalls;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** An agent's edit that deletes one line. {@code before} has as many neighbours as make it unique in the file. */
record Deletion(Path file, String line, String before, String after) {
    /** {@code target} is {@code PATH:LINE}. */
    static Deletion of(Path repository, String target) {
        int colon = target.lastIndexOf(':');
        Path file = repository.resolve(target.substring(0, colon));
        String text = Sandbox.read(file);
        List<String> lines = List.of(text.split("(?<=\n)"));
        int at = Integer.parseInt(target.substring(colon + 1)) - 1;
        for (int reach = 0; ; reach++) {
            String above = String.join("", lines.subList(Math.max(0, at - reach), at));
            String below = String.join("", lines.subList(at + 1, Math.min(lines.size(), at + 1 + reach)));
            String before = above + lines.get(at) + below;
            if (text.indexOf(before) == text.lastIndexOf(before)) {
                return new Deletion(file, lines.get(at).stripTrailing(), before, above + below);
            }
        }
    }

    /** In a new session each time, since the hook says a thing once in each. */
    Map<String, @Nullable Object> event() {
        return RecordedCalls.beforeTool(
                UUID.randomUUID().toString(),
                "Edit",
                Json.object("file_path", file.toString(), "old_string", before, "new_string", after));
    }
}
