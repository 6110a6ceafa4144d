package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/**
 * One new conversation as each agent would write it, in which an exchange is taken back and another edits a file. Use
 * each instance once.
 */
public final class RewindingAgents {
    /** By agent and layout, what writes the conversation: the agent's {@link Recorder}, unless that cannot. */
    public static final Map<String, Consumer<RewindingAgents>> LAYOUTS = new TreeMap<>(Map.ofEntries(
            Map.entry("aider", AiderFiles::rewinding),
            Map.entry("antigravity", recordedBy("antigravity")),
            Map.entry("claude-code", recordedBy("claude-code")),
            Map.entry("cline session", recordedBy("cline")),
            Map.entry("cline task", ClineFiles::rewindingTask),
            Map.entry("codex revert", CodexFiles::reverting),
            Map.entry("codex rollback", recordedBy("codex")),
            Map.entry("copilot-chat", CopilotChatFiles::rewinding),
            Map.entry("copilot-cli", recordedBy("copilot-cli")),
            Map.entry("cursor database", recordedBy("cursor")),
            Map.entry("cursor transcript", CursorFiles::rewindingTranscript),
            Map.entry("droid", recordedBy("droid")),
            Map.entry("gemini-cli log", recordedBy("gemini-cli")),
            Map.entry("gemini-cli object", GeminiFiles::rewindingObject),
            Map.entry("kilo", recordedBy("kilo")),
            Map.entry("kiro copy", recordedBy("kiro")),
            Map.entry("kiro database", KiroFiles::rewindingDatabase),
            Map.entry("kiro editor", KiroFiles::rewindingEditorLog),
            Map.entry("kiro log", KiroFiles::rewindingLog),
            Map.entry("opencode database", recordedBy("opencode")),
            Map.entry("opencode storage", OpenCodeFiles::rewindingStorage),
            Map.entry("pi", recordedBy("pi"))));

    record Exchange(String id, String prompt, String answer, Instant time, boolean edits) {
        long millis() {
            return time.toEpochMilli();
        }

        String answerId() {
            return id + "a";
        }
    }

    final Fixtures fixtures;
    final Instant start;
    final String id = UUID.randomUUID().toString();
    final String folder;
    final List<Exchange> kept = new ArrayList<>();
    Exchange undone;
    Exchange next;
    String file;
    String text;
    Runnable between = () -> {};

    /** The conversation takes less than a minute from {@code start}. */
    public RewindingAgents(Sandbox sandbox, Instant start) {
        this(new Fixtures(sandbox), start);
    }

    public RewindingAgents(Fixtures fixtures, Instant start) {
        this.fixtures = fixtures;
        this.start = start;
        folder = fixtures.folder.toString();
    }

    /** An exchange before the one that is taken back. With none, "cline session" has nothing to restore. */
    public RewindingAgents keeping(String prompt, String answer) {
        kept.add(exchange(prompt, answer, kept.size(), false));
        return this;
    }

    /** {@code between} runs while the transcript still has this exchange. */
    public RewindingAgents takingBack(String prompt, String answer, Runnable between) {
        undone = exchange(prompt, answer, 20, false);
        this.between = between;
        return this;
    }

    /** The exchange that follows the rewind. It writes {@code content} to a file in the project. */
    public RewindingAgents thenWriting(String prompt, String answer, String name, String content) {
        next = exchange(prompt, answer, 40, true);
        file = fixtures.folder.resolve(name).toString();
        text = content;
        return this;
    }

    /** Writes the transcripts and the edited file. {@code layout} is one of {@link #LAYOUTS}. */
    public void as(String layout) {
        LAYOUTS.get(layout).accept(this);
        Sandbox.write(Path.of(file), text);
    }

    private static Consumer<RewindingAgents> recordedBy(String agent) {
        return story -> {
            Recorder recorder = Recorder.ALL.get(agent).apply(story.fixtures, story.start);
            story.keptAnd(story.undone).forEach(exchange -> story.say(exchange, recorder));
            story.between.run();
            recorder.rewind();
            story.say(story.next, recorder);
        };
    }

    private void say(Exchange exchange, Recorder recorder) {
        recorder.waitUntil(exchange.time);
        recorder.prompt(exchange.prompt);
        if (exchange.edits) {
            recorder.edit(Path.of(file), "// Nothing yet.", text);
        }
        recorder.answer(exchange.answer);
    }

    private Exchange exchange(String prompt, String answer, int seconds, boolean edits) {
        return new Exchange(UUID.randomUUID().toString(), prompt, answer, start.plusSeconds(seconds), edits);
    }

    List<Exchange> keptAnd(Exchange last) {
        return Stream.concat(kept.stream(), Stream.of(last)).toList();
    }

    /** For an agent that writes its conversation anew. */
    void rewritten(Consumer<List<Exchange>> write) {
        write.accept(keptAnd(undone));
        between.run();
        write.accept(keptAnd(next));
    }

    /** For one that adds to a log. */
    void appended(Path log, Function<Exchange, List<?>> records, List<?> rewind) {
        append(log, all(keptAnd(undone), records));
        between.run();
        append(log, rewind);
        append(log, records.apply(next));
    }

    static List<Object> all(List<Exchange> exchanges, Function<Exchange, List<?>> records) {
        return exchanges.stream()
                .<Object>flatMap(exchange -> records.apply(exchange).stream())
                .toList();
    }

    static List<?> ifEdits(Exchange exchange, Object... items) {
        return exchange.edits ? List.of(items) : List.of();
    }

    static String lines(List<?> records) {
        return records.stream().map(record -> Jsons.write(record) + "\n").collect(Collectors.joining());
    }

    static void append(Path log, List<?> records) {
        Sandbox.append(log, lines(records));
    }

    Path home(String name) {
        return fixtures.home.resolve(name);
    }

    Path write(String name, Object... records) {
        return Sandbox.write(home(name), lines(List.of(records)));
    }

    /** For transcripts whose times are estimated. */
    static void writtenAt(Path transcript, Instant time) {
        Sandbox.unchecked(() -> Files.setLastModifiedTime(transcript, FileTime.from(time)));
    }

    static Map<String, Object> block(String words) {
        return object("type", "text", "text", words);
    }

    /** An answer in the Anthropic API's blocks. */
    List<?> blocks(Exchange exchange, String tool, String pathField, String textField) {
        Map<String, Object> input = object(pathField, file, textField, text);
        return exchange.edits
                ? List.of(block(exchange.answer), object("type", "tool_use", "id", id, "name", tool, "input", input))
                : List.of(block(exchange.answer));
    }

    /** As Copilot writes one, in the CLI and in the editor. */
    static Object copilotEvent(String type, String event, Instant time, Object data) {
        return object("type", type, "id", event, "timestamp", time.toString(), "data", data);
    }

}
