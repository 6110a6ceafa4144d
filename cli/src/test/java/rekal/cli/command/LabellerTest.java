package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;

import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.search.statement.Label;
import rekal.search.statement.Labeller;
import rekal.testkit.Timeline;

/** Every command that quotes takes its labels from the engine's one labeller. */
class LabellerTest extends InRepository {
    private static final String LINE = "    static final Duration LIFETIME = Duration.ofSeconds(30);";
    private static final String ENGLISH =
            "The LIFETIME duration of an AccountCache entry is 30 seconds, because a suspension must take effect quickly.";
    private static final String GERMAN =
            "Die LIFETIME Duration im AccountCache ist 30 seconds, weil der Prüfer das so von uns verlangt hat.";

    /** It takes only "weil" for a reason, and all else for narration. */
    private static final Labeller KNOWS_GERMAN =
            statement -> statement.text().contains(", weil ") ? Set.of(Label.REASON) : Set.of(Label.NARRATION);

    private String session;

    @BeforeEach
    void explainInTwoLanguages() {
        Timeline work = new Timeline(repository);
        session = work.agentWrites("Cache.java", CACHE).assistant(ENGLISH).assistant(GERMAN).id;
        work.commit("Cache accounts");
        repository.checkpoint();
        repository.git("config", "rekal.background", "false");
        repository.variables.put("REKAL_HOOK_SECONDS", "600");
    }

    @Test
    void anotherLabellerChangesWhatSearchWhyDigestAndAHookPrint() {
        Map<String, Supplier<String>> commands = Map.of(
                "search",
                        () -> repository
                                .rekal("search", "LIFETIME", "AccountCache")
                                .out(),
                "why", () -> repository.rekal("why", "Cache.java:2").out(),
                "digest", () -> repository.rekal("digest", session).out(),
                "hook", this::editTheLine);

        commands.forEach((name, command) -> assertThat(command.get()).as(name).contains(ENGLISH));
        repository.labeller = KNOWS_GERMAN;
        commands.forEach((name, command) ->
                assertThat(command.get()).as(name).contains(GERMAN).doesNotContain(ENGLISH));
    }

    /** In a new session each time, since a hook says each thing once. */
    private String editTheLine() {
        String event = JsonText.write(Map.of(
                "session_id",
                UUID.randomUUID().toString(),
                "hook_event_name",
                "PreToolUse",
                "tool_name",
                "Edit",
                "tool_input",
                Map.of("file_path", repository.folder + "/Cache.java", "old_string", LINE, "new_string", "")));
        return repository.answering(event, "hook", "--agent", "claude-code").out();
    }
}
