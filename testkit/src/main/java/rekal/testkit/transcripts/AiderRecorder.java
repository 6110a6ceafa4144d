package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import rekal.testkit.Sandbox;

/** Aider's history, with the diff edit format. An edit is a part of its answer, and is committed at once. */
final class AiderRecorder extends Recorder {
    private final Path history;
    private String edited = "";
    private String block = "";
    private String commit = "";

    AiderRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
        history = fixtures.folder.resolve(".aider.chat.history.md");
        String started =
                DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").format(start.atZone(ZoneId.systemDefault()));
        Sandbox.append(history, "\n# aider chat started at " + started + "\n\n");
        notice("Aider v0.86.2");
        notice("Model: m with diff edit format");
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(
                Feature.INJECTED_BLOCK, "what it adds for the model is not in the history",
                Feature.FAILED_COMMAND, "the history has neither a command's output nor its exit code",
                Feature.QUESTION, "its model has no tools, and asks in plain words",
                Feature.FORK, "it has none",
                Feature.COMPACTION, "its summaries are not in the history",
                Feature.SUBAGENT, "it has none");
    }

    @Override
    public void prompt(String text) {
        Sandbox.append(history, "\n#### " + text + "  \n");
    }

    @Override
    public void edit(Path file, String before, String after) {
        edited = fixtures.folder.relativize(file).toString();
        block = "%s\n```text\n<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n```\n\n"
                .formatted(edited, before, after);
    }

    @Override
    public void answer(String text) {
        Sandbox.append(history, "\n" + text + "\n\n" + block);
        notice("Tokens: 2.5k sent, " + spend() + " received.");
        if (!block.isEmpty()) {
            commit = newId().substring(0, 7) + " feat: Change " + edited;
            notice("Applied edit to " + edited);
            notice("Commit " + commit);
            block = "";
        }
    }

    @Override
    public void rewind() {
        prompt("/undo");
        notice("Removed: " + commit);
    }

    private void notice(String line) {
        Sandbox.append(history, "> " + line + "  \n");
    }
}
