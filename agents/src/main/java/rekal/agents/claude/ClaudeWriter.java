package rekal.agents.claude;

import static rekal.agents.writer.HeldSession.unconfirmed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.regex.Pattern;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.agents.writer.WriterRun;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.WholeRecords;

/**
 * Claude Code as a writer. Variables choose its provider, and its settings may set variables.
 *
 * @param localSettings the user's own file in the project, if that chooses the provider
 * @param state the file with the user's answers
 */
record ClaudeWriter(Optional<String> model, Optional<Path> localSettings, Path state) implements AgentWriter {
    private static final String LOCAL_SETTINGS = ".claude/settings.local.json";
    private static final String API_KEY = "ANTHROPIC_API_KEY";
    private static final Projection RESPONSE = Projection.of("type requestId message.id message.model");
    private static final Pattern MODEL_VARIABLE = Pattern.compile("ANTHROPIC_\\w*MODEL");
    private static final Pattern CLAUDES_NAME = Pattern.compile("claude|fable|opus|sonnet|haiku|^default$|^$");

    /** What a session sets for its own children. They would tie the writer to that session, or to its editor. */
    private static final Pattern OF_A_SESSION = Pattern.compile("CLAUDECODE|CLAUDE_(?:PROJECT_DIR|ENV_FILE|PID)"
            + "|CLAUDE_CODE_(?:ENTRYPOINT|SSE_PORT|SIMPLE|CHILD_SESSION|SESSION_(?:ID|KIND)|\\w+_FILE_DESCRIPTOR)");

    static ClaudeWriter of(HeldSession session) throws IOException {
        Map<String, String> settings =
                variablesIn(ClaudeCode.homeIn(session.environment()).resolve("settings.json"));
        Optional<Path> local = session.projectFiles(LOCAL_SETTINGS).stream()
                .filter(file -> variablesIn(file).keySet().stream().anyMatch(ClaudeProvider::isRouting))
                .filter(session.isUsersOwn())
                .findFirst();
        local.ifPresent(file -> settings.putAll(variablesIn(file)));
        for (Path file : session.projectFiles(".claude/settings.json", LOCAL_SETTINGS)) {
            variablesIn(file).forEach((name, value) -> {
                if (ClaudeProvider.isRouting(name) && !value.equals(settings.get(name))) {
                    throw unconfirmed(file + " sets " + name + ", and your own settings of Claude Code do not agree");
                }
            });
        }
        Optional<String> served = confirm(session, settings);
        return new ClaudeWriter(session.model().or(() -> served), local, ClaudeCode.stateIn(session.environment()));
    }

    private static Map<String, String> variablesIn(Path settings) {
        Map<String, String> variables = new HashMap<>();
        WholeRecords.jsonOrAbsent(settings)
                .get("env")
                .fields()
                .forEach((name, value) -> variables.put(name, String.valueOf(value.value())));
        return variables;
    }

    /** Returns the model to ask for, where Claude Code's default would not be served. */
    private static Optional<String> confirm(HeldSession session, Map<String, String> settings) throws IOException {
        Map<String, String> variables = new HashMap<>(session.environment().variables());
        variables.putAll(settings);
        ClaudeProvider now = ClaudeProvider.chosenBy(variables);
        // A gateway passes its provider's marks on. A variable may be one shell's, but settings hold for every session.
        boolean alwaysCustom = now == ClaudeProvider.CUSTOM && ClaudeProvider.chosenBy(settings) == now;
        ClaudeProvider unmarked = now == ClaudeProvider.CUSTOM ? now : ClaudeProvider.ANTHROPIC;
        SequencedSet<String> models = new LinkedHashSet<>();
        Set<ClaudeProvider> providers = EnumSet.noneOf(ClaudeProvider.class);
        session.read(RESPONSE, record -> {
            String model = record.get("message").text("model");
            if (record.text("type").equals("assistant") && !model.equals("<synthetic>")) {
                models.addLast(model);
                providers.add(ClaudeProvider.marking(record).orElse(unmarked));
            }
        });
        if (providers.isEmpty()) {
            throw unconfirmed("no model has answered in it");
        }
        for (ClaudeProvider then : providers) {
            if (then != now && !alwaysCustom) {
                throw unconfirmed(then.label + " answered in it, and Claude Code would now call " + now.label);
            }
        }
        if (now != ClaudeProvider.CUSTOM) {
            return Optional.empty();
        }
        List<String> others = otherModelsIn(variables);
        if (!others.isEmpty() && models.stream().noneMatch(model -> others.contains(plain(model)))) {
            throw unconfirmed("Claude Code is now set up for " + others.getFirst() + ", which did not answer in it");
        }
        return Optional.of(models.getLast())
                .filter(model ->
                        others.isEmpty() && !CLAUDES_NAME.matcher(model).find());
    }

    /** The models of other makers that some variables ask for. */
    private static List<String> otherModelsIn(Map<String, String> variables) {
        return variables.entrySet().stream()
                .filter(variable -> MODEL_VARIABLE.matcher(variable.getKey()).matches())
                .map(variable -> plain(variable.getValue()))
                .filter(CLAUDES_NAME.asPredicate().negate())
                .sorted()
                .toList();
    }

    /** Without the size of its context, as in {@code [1m]}. */
    private static String plain(String model) {
        return model.replaceFirst("\\[.*", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public String program() {
        return "claude";
    }

    @Override
    public String answer(String prompt, WriterRun run) throws IOException {
        run.variables().keySet().removeIf(OF_A_SESSION.asMatchPredicate());
        // With -p it would charge any key that it finds, although the user's sessions run on their login.
        run.variables().computeIfPresent(API_KEY, (_, key) -> isDeclined(key) ? null : key);
        // Even with no tools, it would read and send each file that the prompt names after an @.
        run.variables().put("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
        run.variables().put("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1");
        run.variables().put("CLAUDE_CODE_DISABLE_ADVISOR_TOOL", "1");
        List<String> command = new ArrayList<>(List.of(
                program(),
                "-p",
                "--safe-mode",
                "--tools",
                "",
                "--strict-mcp-config",
                "--disable-slash-commands",
                "--no-session-persistence",
                "--system-prompt",
                SYSTEM_PROMPT));
        localSettings.ifPresent(file -> command.add("--settings=" + file));
        model.ifPresent(name -> command.add("--model=" + name));
        return run.answer(command, prompt);
    }

    /** Claude Code remembers a key by its last characters. */
    private boolean isDeclined(String key) {
        Json answers = WholeRecords.jsonOrAbsent(state).get("customApiKeyResponses");
        return answers.get("rejected").texts().stream().anyMatch(key::endsWith)
                && answers.get("approved").texts().stream().noneMatch(key::endsWith);
    }
}
