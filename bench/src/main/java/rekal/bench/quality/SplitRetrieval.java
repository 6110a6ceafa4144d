package rekal.bench.quality;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Question;
import rekal.bench.corpus.Questions;
import rekal.bench.corpus.RecordedCalls;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** Deals the sessions out to five repositories of unequal size, in the order of time, and asks {@code search --all}. */
public record SplitRetrieval(Driver whole, Path folder, ResultTable report) {
    /** The share of the sessions up to the end of each repository. */
    private static final List<Double> ENDS = List.of(0.03, 0.12, 0.3, 0.55, 1.0);

    private static final double ALLOWED_LOSS = 0.05;

    public void run() {
        ReasonQuality.prepare(whole);
        SafeFiles.delete(folder);
        List<Path> transcripts = whole.corpus().transcripts().stream()
                .map(RecordedCalls::of)
                .sorted(Comparator.comparing(RecordedCalls::start))
                .map(RecordedCalls::file)
                .toList();
        List<Corpus> parts = new ArrayList<>();
        int from = 0;
        for (double end : ENDS) {
            int to = (int) Math.round(end * transcripts.size());
            parts.add(stage(folder.resolve("part" + parts.size()), transcripts.subList(from, to)));
            from = to;
        }
        try (Driver all = whole.in(parts.getFirst())) {
            Sandbox.write(
                    all.corpus().home().resolve(".local/state/rekal/repositories"),
                    parts.stream().map(part -> part.repository() + "\n").collect(Collectors.joining()));
            all.warm();
            compare(all);
        }
    }

    private Corpus stage(Path place, List<Path> transcripts) {
        Corpus part = Corpus.withoutCode(
                place,
                corpus -> transcripts.forEach(file -> Sandbox.write(
                        corpus.transcriptFolder().resolve(file.getFileName()),
                        SafeFiles.read(file)
                                .replace(
                                        whole.corpus().repository().toString(),
                                        corpus.repository().toString()))));
        try (Driver driver = whole.in(part)) {
            driver.initWithVectorsOf(whole);
            driver.embed();
        }
        return part;
    }

    private void compare(Driver all) {
        List<Question> questions =
                Questions.all().stream().filter(Question::isAnswerable).toList();
        Samples single = new Samples();
        Samples split = new Samples();
        long inOne = questions.stream()
                .filter(question -> isFirst(whole, question, "--mode=hybrid", single))
                .count();
        long inFive = questions.stream()
                .filter(question -> isFirst(all, question, "--all", split))
                .count();
        report.share("hit@1 in one repository", inOne, questions.size(), 0);
        report.share(
                "hit@1 of `search --all` in five",
                inFive,
                questions.size(),
                (double) inOne / questions.size() - ALLOWED_LOSS);
        report.alone("a warm search of one", single.median(), "ms");
        report.alone("a warm search of five", split.median(), "ms");
    }

    private static boolean isFirst(Driver driver, Question question, String option, Samples times) {
        Driver.Run search = driver.rekal("search", "--json", option, "--", question.text());
        times.add(search.millis());
        return JsonText.parse(search.output()).get("results").items().stream()
                .limit(1)
                .anyMatch(hit -> question.sessions().contains(hit.get("session").text("native_id")));
    }
}
