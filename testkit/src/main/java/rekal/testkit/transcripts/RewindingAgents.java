package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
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
    /** By agent and layout, what writes the conversation. */
    public static final Map<String, Consumer<RewindingAgents>> LAYOUTS = new TreeMap<>(Map.ofEntries(
            Map.entry("aider", AiderFiles::rewinding),
            Map.entry("antigravity", AntigravityFiles::rewinding),
            Map.entry("claude-code", ClaudeFiles::rewinding),
            Map.entry("cline session", ClineFiles::rewindingSession),
            Map.entry("cline task", ClineFiles::rewindingTask),
            Map.entry("codex revert", story -> CodexFiles.rewinding(story, true)),
            Map.entry("codex rollback", story -> CodexFiles.rewinding(story, false)),
            Map.entry("copilot-chat", CopilotChatFiles::rewinding),
            Map.entry("copilot-cli", CopilotFiles::rewinding),
            Map.entry("cursor database", CursorFiles::rewindingDatabase),
            Map.entry("cursor transcript", CursorFiles::rewindingTranscript),
            Map.entry("droid", DroidFiles::rewinding),
            Map.entry("gemini-cli log", story -> GeminiFiles.rewinding(story, true)),
            Map.entry("gemini-cli object", story -> GeminiFiles.rewinding(story, false)),
            Map.entry("kilo", story -> OpenCodeFiles.rewindingDatabase(story, "kilo")),
            Map.entry("kiro copy", story -> KiroFiles.rewindingLog(story, true)),
            Map.entry("kiro database", KiroFiles::rewindingDatabase),
            Map.entry("kiro editor", KiroFiles::rewindingEditorLog),
            Map.entry("kiro log", story -> KiroFiles.rewindingLog(story, false)),
            Map.entry("opencode database", story -> OpenCodeFiles.rewindingDatabase(story, "opencode")),
            Map.entry("opencode storage", OpenCodeFiles::rewindingStorage),
            Map.entry("pi", PiFiles::rewinding)));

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

    void sql(String database, String statement, Object... values) {
        Sandbox.unchecked(() -> {
            try (Connection connection = fixtures.open(home(database));
                    PreparedStatement prepared = connection.prepareStatement(statement)) {
                for (int at = 0; at < values.length; at++) {
                    prepared.setObject(at + 1, values[at] instanceof Map ? Jsons.write(values[at]) : values[at]);
                }
                return prepared.execute();
            }
        });
    }

    void insert(String database, String table, String columns, Object... values) {
        sql(database, "CREATE TABLE IF NOT EXISTS " + table + " (" + columns.replaceFirst(",", " UNIQUE,") + ")");
        String marks = String.join(", ", Collections.nCopies(values.length, "?"));
        sql(database, "REPLACE INTO " + table + " VALUES (" + marks + ")", values);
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

    /** As Pi and Droid write one. */
    static Object message(String entry, String parent, Instant time, String role, Object content) {
        Object message = object("role", role, "content", content);
        return object(
                "type", "message", "id", entry, "parentId", parent, "timestamp", time.toString(), "message", message);
    }
}
