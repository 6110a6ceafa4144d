package rekal.bench.corpus;

import java.util.List;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** 150 model-labelled questions about the transcripts of entireio/cli. */
public final class Questions {
    private Questions() {}

    public static List<String> texts() {
        return SafeFiles.resource(Questions.class, "entireio-cli.model-labelled.jsonl")
                .lines()
                .map(line -> JsonText.parse(line).text("q"))
                .toList();
    }
}
