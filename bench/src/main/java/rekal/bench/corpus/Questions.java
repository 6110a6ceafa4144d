package rekal.bench.corpus;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;

/** 150 model-labelled questions about the transcripts of entireio/cli. */
public final class Questions {
    private Questions() {}

    public static List<Question> all() {
        return Resources.text(Questions.class, "entireio-cli.model-labelled.jsonl")
                .lines()
                .map(JsonText::parse)
                .map(line -> new Question(
                        line.text("q"),
                        line.text("kind"),
                        Set.copyOf(line.get("sessions").texts()),
                        line.get("at").isText() ? Set.of(Instant.parse(line.text("at"))) : Set.of()))
                .toList();
    }

    public static List<String> texts() {
        return all().stream().map(Question::text).toList();
    }
}
