package rekal.agents.demo;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Role;
import rekal.capture.text.Resources;

/**
 * One of the demo's made-up conversations.
 *
 * @param agent the name of the agent that it was had with
 * @param commitMessage empty if the work was dropped
 * @param reply what a model once answered to the prompt for its notes
 */
public record Scene(
        String agent,
        String id,
        Path repository,
        String title,
        Instant start,
        List<Step> steps,
        Optional<String> commitMessage,
        String reply) {
    private static final Duration PACE = Duration.ofSeconds(40);

    /** Something that was said or done. */
    public sealed interface Step {
        Instant time();
    }

    /** A turn. */
    public record Said(Instant time, Role role, String text) implements Step {}

    /** A new file, by its path in the repository. */
    public record Wrote(Instant time, String path, String content) implements Step {}

    /** Those of {@code story.json}, oldest first. */
    public static List<Scene> all(Path repository, Instant now) {
        return JsonText.parse(Resources.text(Scene.class, "story.json")).items().stream()
                .map(story -> of(story, repository, now))
                .toList();
    }

    private static Scene of(Json story, Path repository, Instant now) {
        Instant start = now.minus(Duration.ofDays(story.number("daysAgo"))).truncatedTo(ChronoUnit.SECONDS);
        List<Step> steps = new ArrayList<>();
        for (Json step : story.get("steps").items()) {
            Instant time = start.plus(PACE.multipliedBy(steps.size() + 1L));
            Role role = step.get("human").isText() ? Role.HUMAN : Role.ASSISTANT;
            steps.add(
                    step.get("path").isText()
                            ? new Wrote(time, step.text("path"), step.text("content"))
                            : new Said(time, role, step.text(role.label())));
        }
        return new Scene(
                story.text("agent"),
                UUID.randomUUID().toString(),
                repository,
                story.text("title"),
                start,
                steps,
                Optional.ofNullable(story.textOrNull("commit")),
                story.get("reply").items().stream()
                        .map(note -> JsonText.write(note.value()))
                        .collect(Collectors.joining("\n")));
    }
}
