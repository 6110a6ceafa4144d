package rekal.bench.speed;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** What another model costs, in turns with MiniLM on a copy of the same transcripts. */
public record ModelCost(Driver miniLm, Driver other, Path model, ResultTable report) {
    private static final int COLD_SEARCHES = 30;

    public void run() {
        other.set("rekal.background", "false");
        other.set("rekal.model", "none");
        other.rekal("init");
        other.set("rekal.model", model.toString());
        backlog();

        List<String> questions = Questions.texts();
        Trials ours = new Trials(other);
        Trials theirs = new Trials(miniLm);
        IntFunction<InTurns> searches = count -> InTurns.take(
                count, number -> ours.search(questions.get(number)), number -> theirs.search(questions.get(number)));
        miniLm.cool();
        report.compared("hybrid `search`, no worker", searches.apply(COLD_SEARCHES), "MiniLM", "ms");
        ours.warmUp(questions);
        theirs.warmUp(questions);
        report.compared("hybrid `search`, worker warm", searches.apply(questions.size()), "MiniLM", "ms");
        Speed.workerMemory(other, " with that model", report);
    }

    /** It takes minutes, so a later run in the same folder finds it done. */
    private void backlog() {
        Driver.Run index = other.watched("index", "--json");
        Json work = JsonText.parse(index.output());
        if (work.number("new_vectors") > 0) {
            report.alone(
                    "`rekal index` of " + work.number("new_vectors") + " passages with that model",
                    index.millis() / 1000,
                    "s");
            report.alone("its speed", Speed.tokensPerSecond(work), "tokens/s");
            report.limit("its peak memory", index.peakMegabytes(), "MB", Speed.PEAK_MEGABYTES);
        }
    }
}
