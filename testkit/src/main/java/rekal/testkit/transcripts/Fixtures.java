package rekal.testkit.transcripts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;

/**
 * Writes agents' files from templates into a home folder. In a template, single quotes stand for double quotes, and names such as
 * {@code $REQUEST} for the constants here. {@code $ROOT} is the project's folder.
 *
 * <p>Each of the {@link #layouts} holds the same conversation: a request, an edit of a.txt, and an answer. The word "swordfish" marks
 * text that rekal must leave out.
 */
public final class Fixtures {
    public static final String REQUEST = "Cap the retry delay";
    public static final String ANSWER = "It is capped because clients gave up.";
    public static final List<String> TURNS = List.of("human|" + REQUEST, "assistant|" + ANSWER);
    public static final String LINE = "delay = min(delay, thirtySeconds);";
    public static final String COMMAND = "make check";
    public static final String FAILURE = "no rule for check";
    public static final String FOLLOW_UP = "Now add jitter";
    public static final String OPENCODE_FILE = ".local/share/opencode/opencode.db";
    private static final long MILLIS = 1_770_000_000_000L;

    public final Path home;

    /** The project's folder, in which the agents were launched. */
    public final Path folder;

    public Fixtures(Path home, Path folder) {
        this.home = home;
        this.folder = folder;
    }

    public Fixtures(Sandbox sandbox) {
        this(sandbox.home, sandbox.folder);
    }

    /** By agent and layout, what writes the conversation. It returns the file that holds the edit. */
    public Map<String, Supplier<Path>> layouts() {
        Map<String, Supplier<Path>> layouts = new TreeMap<>();
        layouts.put("aider history", () -> AiderFiles.history(this));
        layouts.put("claude-code log", () -> ClaudeFiles.log(this));
        layouts.put("codex rollout", () -> CodexFiles.rollout(this));
        layouts.put("copilot-cli log", () -> CopilotFiles.log(this));
        layouts.put("cursor database", this::cursorDatabase);
        layouts.put("cursor transcript", () -> CursorFiles.transcript(this));
        layouts.put("gemini-cli log", () -> GeminiFiles.log(this));
        layouts.put("gemini-cli object", () -> GeminiFiles.chatObject(this));
        layouts.put("kiro database", () -> KiroFiles.database(this));
        layouts.put("kiro editor", () -> KiroFiles.editorLog(this));
        layouts.put("kiro log", () -> KiroFiles.log(this));
        layouts.put("opencode database", this::openCode);
        layouts.put("opencode storage", () -> OpenCodeFiles.storage(this));
        growingLayouts()
                .forEach((name, layout) -> layouts.put(name, () -> layout.get().file()));
        return layouts;
    }

    /** Those of the {@link #layouts} that can grow, and in which {@link #COMMAND} also fails with {@link #FAILURE}. */
    public Map<String, Supplier<GrowingTranscript>> growingLayouts() {
        return new TreeMap<>(Map.of(
                "antigravity steps", () -> AntigravityFiles.steps(this),
                "cline session", () -> ClineFiles.session(this),
                "cline task", () -> ClineFiles.task(this),
                "copilot-chat events", () -> CopilotChatFiles.eventLog(this, "chat-3"),
                "copilot-chat object", () -> CopilotChatFiles.chatObject(this),
                "copilot-chat operations", () -> CopilotChatFiles.operations(this, "chat-2"),
                "droid log", () -> DroidFiles.log(this),
                "kilo database", () -> OpenCodeFiles.kiloDatabase(this),
                "pi log", () -> PiFiles.log(this)));
    }

    public Path cursorDatabase() {
        return CursorFiles.database(this);
    }

    public Path openCode() {
        return OpenCodeFiles.database(this);
    }

    public ClaudeTranscript claude() {
        return ClaudeTranscript.launched(home, folder);
    }

    public CodexRollout codex() {
        return new CodexRollout(home, folder);
    }

    /** What {@code $LINE} stands for in a file. Each has a line of its own, by which a commit is linked to its session. */
    public static String lineOf(Path transcript) {
        UUID unique = UUID.nameUUIDFromBytes(transcript.getFileName().toString().getBytes(UTF_8));
        return "delay = " + unique.toString().replace("-", " + ") + ";";
    }

    public String fill(String template) {
        return template.replace('\'', '"')
                .replace("$REQUEST", REQUEST)
                .replace("$ANSWER", ANSWER)
                .replace("$COMMAND", COMMAND)
                .replace("$FAILURE", FAILURE)
                .replace("$FOLLOW_UP", FOLLOW_UP)
                .replace("$ROOT", folder.toString())
                .replace("$TIME", Instant.ofEpochMilli(MILLIS).toString())
                .replace("$MILLIS", "" + MILLIS);
    }

    public Path write(String inHome, String template) {
        Path file = home.resolve(inHome);
        return Sandbox.write(file, fill(template.replace("$LINE", lineOf(file))));
    }

    public void append(Path file, String template) {
        Sandbox.append(file, fill(template));
    }

    /** A log that grows by a line. */
    GrowingTranscript log(String inHome, String lines, String more) {
        Path file = write(inHome, withInnerQuotes(lines));
        return new GrowingTranscript(file, () -> append(file, more + "\n"));
    }

    /** A file that is written anew, with one more item in place of {@code $MORE}. */
    GrowingTranscript rewritten(String inHome, String template, String more) {
        String whole = withInnerQuotes(template);
        return new GrowingTranscript(
                write(inHome, whole.replace("$MORE", "")), () -> write(inHome, whole.replace("$MORE", "," + more)));
    }

    /** A tilde stands for a quote inside JSON that is itself in a string. */
    private static String withInnerQuotes(String template) {
        return template.replace("~", "\\'");
    }

    /** Statements end with a semicolon at the end of a line, and backticks stand for SQL's quotes. */
    public void sql(Connection database, String template) {
        for (String statement : fill(template).replace('`', '\'').split(";\n")) {
            Sandbox.unchecked(() -> {
                try (Statement running = database.createStatement()) {
                    return running.execute(statement);
                }
            });
        }
    }

    public Connection open(Path file) {
        return Sandbox.unchecked(() -> {
            Files.createDirectories(file.getParent());
            return DriverManager.getConnection("jdbc:sqlite:" + file);
        });
    }

    public Path database(String inHome, String template) {
        Path file = home.resolve(inHome);
        return Sandbox.unchecked(() -> {
            try (Connection database = open(file)) {
                sql(database, template.replace("$LINE", lineOf(file)));
            }
            return file;
        });
    }
}
