package rekal.bench.corpus;

import java.util.List;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;

/**
 * A line of entireio/cli, with the model-labelled phrases that give its reason.
 *
 * @param kind {@code written}, {@code elsewhere} or {@code none}
 */
public record LabelledLine(String target, String kind, List<Phrase> phrases) {
    public static List<LabelledLine> all() {
        return Resources.text(LabelledLine.class, "entireio-cli-lines.model-labelled.jsonl")
                .lines()
                .map(JsonText::parse)
                .map(line -> new LabelledLine(
                        line.text("path") + ":" + line.number("line"), line.text("kind"), Phrase.allOf(line)))
                .toList();
    }
}
