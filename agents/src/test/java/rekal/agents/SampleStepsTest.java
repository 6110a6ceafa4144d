package rekal.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rekal.agents.imports.ImportFormats;
import rekal.capture.reader.ImportFile;
import rekal.capture.session.Event;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.testkit.Sandbox;
import rekal.testkit.SupportTable;
import rekal.testkit.transcripts.Feature;

/**
 * Where the manual says that a step was proven on real samples, a public transcript of that agent must show it. An agent is skipped if
 * the folder of public transcripts has none of it. To check one, put its files in {@code transcripts/AGENT} there and list them in {@code
 * SOURCES.tsv}.
 */
class SampleStepsTest {
    /** By agent, a mark in what it adds to a prompt. */
    private static final Map<String, String> INJECTED = Map.of(
            "antigravity", "<ADDITIONAL_METADATA>",
            "claude-code", "<ide_opened_file>",
            "codex", "<environment_context>",
            "copilot-chat", "<reminderInstructions>",
            "copilot-cli", "<current_datetime>",
            "gemini-cli", "<session_context>");

    /** By its key, the session in which a prompt was first seen. */
    private final Map<UUID, String> firstSessions = new HashMap<>();

    static List<String> agents() {
        return SupportTable.read().entrySet().stream()
                .filter(row -> row.getValue().containsValue(SupportTable.SAMPLES))
                .map(Map.Entry::getKey)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("agents")
    void aSampleShowsEachStepThatTheManualNames(String agent) throws IOException {
        Path transcripts = Sandbox.shared().resolve("transcripts");
        assumeTrue(
                Files.isDirectory(transcripts.resolve(agent)),
                "the manual's samples of " + agent + " are not checked: there is no " + transcripts.resolve(agent));
        Set<Feature> shown = EnumSet.noneOf(Feature.class);
        for (Path file : realSamples(transcripts, agent)) {
            List<Event> read = new ArrayList<>();
            ImportFormats.read(ImportFile.of(file, "/", UTF_8), Agents.ALL, read::add);
            Events events = new Events(read, read, List.of(), Path.of("/"));
            Stream.of(Feature.values())
                    .filter(step -> !shown.contains(step) && shows(step, agent, file, events))
                    .forEach(shown::add);
        }

        Map<String, String> cells = SupportTable.read().getOrDefault(agent, Map.of());
        assertThat(Stream.of(Feature.values()).filter(step -> SupportTable.SAMPLES.equals(cells.get(step.column()))))
                .isSubsetOf(shown);
    }

    /** The list of sources gives each file's path first, and its kind fifth. Some files only describe a session. */
    private static List<Path> realSamples(Path transcripts, String agent) {
        return Sandbox.read(transcripts.resolve("SOURCES.tsv"))
                .lines()
                .map(line -> line.split("\t"))
                .filter(row -> row[0].startsWith(agent + "/") && row[4].startsWith("real"))
                .filter(row -> !row[0].matches(".*(\\.meta\\.json|/transcript\\.json)"))
                .map(row -> transcripts.resolve(row[0]))
                .filter(file -> file.toFile().length() > 0)
                .toList();
    }

    private boolean shows(Feature step, String agent, Path file, Events events) {
        List<Event.Turn> turns = events.turnEvents();
        boolean hasPrompt = turns.stream().anyMatch(turn -> turn.role() == Role.HUMAN);
        return switch (step) {
            case PROMPT -> hasPrompt;
            case INJECTED_BLOCK ->
                hasPrompt
                        && INJECTED.containsKey(agent)
                        && Sandbox.read(file).contains(INJECTED.get(agent))
                        && turns.stream().noneMatch(turn -> turn.text().contains(INJECTED.get(agent)));
            case EDIT -> !events.written().isEmpty();
            case FAILED_COMMAND ->
                events.callEvents().stream()
                        .filter(call -> call.use().command() != null)
                        .anyMatch(call -> events.ofType(Event.ToolResult.class).stream()
                                .anyMatch(result -> result.call() == call.call() && result.outcome() == Outcome.ERROR));
            case QUESTION -> hasAnswer(events);
            case REWIND -> !events.undone().isEmpty();
            case FORK -> repeatsAnotherSession(turns);
            case COMPACTION -> turns.stream().anyMatch(turn -> turn.role() == Role.SUMMARY);
            case SUBAGENT -> turns.stream().anyMatch(turn -> turn.session().isSubagent());
        };
    }

    /** Whether the person speaks as a call that asks ends. */
    private static boolean hasAnswer(Events events) {
        List<Long> asking = events.callEvents().stream()
                .filter(call -> call.use().tool().matches("(?i)ask.*|question|request_user_input"))
                .map(Event.ToolCall::call)
                .toList();
        List<Event.Keyed> told = events.ofType(Event.Keyed.class);
        for (int at = 1; at < told.size(); at++) {
            if (told.get(at - 1) instanceof Event.ToolResult result
                    && result.outcome() == Outcome.OK
                    && asking.contains(result.call())
                    && told.get(at) instanceof Event.Turn turn
                    && turn.role() == Role.HUMAN) {
                return true;
            }
        }
        return false;
    }

    private boolean repeatsAnotherSession(List<Event.Turn> turns) {
        return turns.stream()
                .filter(turn -> turn.role() == Role.HUMAN && !turn.session().isSubagent())
                .anyMatch(turn -> !firstSessions
                        .computeIfAbsent(turn.key(), _ -> turn.session().nativeId())
                        .equals(turn.session().nativeId()));
    }
}
