package rekal.agents.gemini;

import static rekal.agents.writer.HeldSession.unconfirmed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.agents.writer.WriterRun;
import rekal.capture.json.Projection;
import rekal.capture.store.SafeFiles;

/**
 * Gemini CLI as a writer. It saves every session, so it gets a home in the folder of the run, with links to the user's settings and login.
 *
 * @param home the folder that has the user's {@code .gemini}
 */
record GeminiWriter(Path home, Optional<String> model) implements AgentWriter {
    private static final String FOLDER = ".gemini";
    private static final String VARIABLES = ".env";
    private static final Projection MODELS = Projection.of("model messages.model");
    private static final Pattern ROUTING = Pattern.compile(
            "(?m)^\\h*(?:export\\h+)?((?:GOOGLE_\\w+_BASE_URL|GOOGLE_GENAI_USE_\\w+|CODE_ASSIST_ENDPOINT)\\b.*)");
    private static final Pattern LOGIN = Pattern.compile("\"selected(?:Auth)?Type\"\\s*:\\s*\"([^\"]*)");
    private static final Pattern OF_A_SESSION = Pattern.compile("GEMINI_(?:CLI|CLI_IDE_\\w+|WRITE_SYSTEM_MD)");
    private static final String SETTINGS = """
            {"hooksConfig": {"enabled": false}, "skills": {"enabled": false}, "tools": {"core": []},
             "context": {"includeDirectoryTree": false}, "ide": {"enabled": false}}
            """;
    private static final String POLICY = """
            [[rule]]
            toolName = "*"
            decision = "deny"
            priority = 999
            """;

    /** A chat names only its model. So the project must have had no say in the provider. */
    static GeminiWriter of(HeldSession session) throws IOException {
        Path home = Gemini.homeIn(session.environment());
        Set<String> login = find(LOGIN, home.resolve(Gemini.SETTINGS));
        for (Path file : session.projectFiles(Gemini.SETTINGS)) {
            if (!login.containsAll(find(LOGIN, file))) {
                throw unconfirmed(file + " chooses another login than your own settings");
            }
        }
        // It reads only the nearest of these files.
        Path own = home.resolve(FOLDER).resolve(VARIABLES);
        Set<String> routing = find(ROUTING, Files.exists(own) ? own : home.resolve(VARIABLES));
        for (Path file : session.projectFiles(FOLDER + "/" + VARIABLES, VARIABLES)) {
            if (!find(ROUTING, file).equals(routing)) {
                throw unconfirmed(file + " leads to another endpoint than your own settings");
            }
        }
        // Left to choose a model, it would send the prompt twice.
        SequencedSet<String> models = new LinkedHashSet<>();
        session.read(
                MODELS,
                record -> Stream.concat(Stream.of(record), record.get("messages").items().stream())
                        .filter(message -> message.get("model").isText())
                        .forEach(message -> models.addLast(message.text("model"))));
        return new GeminiWriter(
                home, session.model().or(() -> models.reversed().stream().findFirst()));
    }

    private static Set<String> find(Pattern setting, Path file) {
        return setting.matcher(Files.isRegularFile(file) ? SafeFiles.read(file) : "")
                .results()
                .map(found -> found.group(1).strip())
                .collect(Collectors.toSet());
    }

    @Override
    public String program() {
        return "gemini";
    }

    @Override
    public String answer(String prompt, WriterRun run) throws IOException {
        linkHome(run);
        run.writeInProject(Gemini.SETTINGS, SETTINGS);
        run.variables().keySet().removeIf(OF_A_SESSION.asMatchPredicate());
        run.variables()
                .putAll(Map.of(
                        "GEMINI_CLI_HOME", run.folder().toString(),
                        "GEMINI_SYSTEM_MD",
                                run.write("system.md", SYSTEM_PROMPT).toString(),
                        // It takes the settings of a folder only if it trusts that.
                        "GEMINI_CLI_TRUST_WORKSPACE", "true",
                        "GEMINI_CLI_NO_RELAUNCH", "true",
                        "GEMINI_SANDBOX", "false",
                        "NO_BROWSER", "true"));
        List<String> command = new ArrayList<>(List.of(
                program(),
                "--extensions=none",
                "--allowed-mcp-server-names=none",
                "--policy=" + run.write("deny.toml", POLICY),
                "--output-format=text"));
        model.ifPresent(name -> command.add("--model=" + name));
        // Even with no tools, it would read and send a file that the prompt names after an @.
        return run.answer(command, prompt.replace("@", "\\@")).replaceAll("\\\\{1,2}@", "@");
    }

    /** Folders are left out, as they hold sessions, extensions and skills. So are instructions, and the list of projects. */
    private void linkHome(WriterRun run) throws IOException {
        Path folder = Files.createDirectory(run.folder().resolve(FOLDER));
        for (Path file : SafeFiles.list(home.resolve(FOLDER))) {
            if (Files.isRegularFile(file) && !file.getFileName().toString().matches(".*\\.md|projects\\.json.*")) {
                Files.createSymbolicLink(folder.resolve(file.getFileName()), file);
            }
        }
        // Without this file it would look in the folders above, where anyone may write.
        if (Files.isRegularFile(home.resolve(VARIABLES))) {
            Files.createSymbolicLink(run.folder().resolve(VARIABLES), home.resolve(VARIABLES));
        } else {
            run.write(VARIABLES, "");
        }
    }
}
