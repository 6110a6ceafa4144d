package rekal.bench.notes;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.bench.grading.Recorded;
import rekal.bench.measure.Driver;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Folders;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** A writer's recorded replies, by the names of their prompts. */
public record Replies(Map<String, String> byName) {
    private static final String REPLY = ".reply";

    /** What {@code notes --prompts} and {@code notes --replies} printed. The second is absent if no prompt had a reply. */
    public record Given(Json written, Json taken) {}

    /** Those that lie beside this class, and the files {@code NAME.reply} of some folders. */
    public static Replies recorded(List<Path> folders) {
        Map<String, String> byName = new HashMap<>();
        Recorded.lines(Replies.class, "replies.model-written.jsonl")
                .forEach(reply -> byName.put(reply.text("name"), reply.text("reply")));
        for (Path folder : folders) {
            List<Path> files = SafeFiles.list(folder).stream()
                    .filter(file -> file.toString().endsWith(REPLY))
                    .toList();
            if (files.isEmpty()) {
                throw new RekalException(folder + " has no file NAME" + REPLY + ".");
            }
            files.forEach(file -> byName.put(Folders.stem(file), Sandbox.read(file)));
        }
        return new Replies(byName);
    }

    /** Answers the prompts that are due, through a folder that is emptied first. {@code wanted} tests what is printed of each. */
    public Given give(Driver driver, Path folder, Predicate<Json> wanted) {
        SafeFiles.delete(folder);
        Json written = JsonText.parse(
                driver.rekal("notes", "--json", "--prompts", folder.toString()).output());
        Map<String, String> answered = new HashMap<>(byName);
        answered.keySet()
                .retainAll(written.get("prompts").items().stream()
                        .filter(wanted)
                        .map(prompt -> prompt.text("name"))
                        .collect(Collectors.toSet()));
        if (answered.isEmpty()) {
            return new Given(written, Json.ABSENT);
        }
        answered.forEach((name, reply) -> Sandbox.write(folder.resolve(name + REPLY), reply));
        return new Given(
                written,
                JsonText.parse(driver.rekal("notes", "--json", "--replies", folder.toString())
                        .output()));
    }
}
