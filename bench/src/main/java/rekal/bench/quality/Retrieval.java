package rekal.bench.quality;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.LoCoMo;
import rekal.bench.corpus.Question;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;

/** Asks labelled questions of the installed program, of plain BM25 and of the peer. */
public record Retrieval(String rekal, Optional<Path> peer, ResultTable report) {
    private static final String KEYWORD = "keyword";
    private static final String HYBRID = "hybrid";
    private static final int DEFAULT_TOKENS = 1000;

    public void onRecordings(Corpus corpus) throws IOException {
        Scoreboard board = new Scoreboard();
        List<Question> questions = Questions.all();
        try (Driver driver = new Driver(corpus, rekal)) {
            ask(driver, questions, board);
            Contestants contestants = new Contestants(driver);
            driver.set("rekal.model", "minilm");
            for (String mode : List.of(KEYWORD, HYBRID)) {
                board.add(
                        mode + ", one word misspelt",
                        questions.stream()
                                .map(question -> contestants.rekal(Drills.misspelt(question), mode))
                                .toList());
            }
            List<Question> drills = Drills.soleMatches(
                    contestants.turns(),
                    contestants.texts(
                            "SELECT native_id, concat_ws(' ', path, cmd_prefix) AS text FROM tool_calls JOIN sessions s ON s.id = session_id"));
            report.share(
                    "an identifier or a phrase that one session has puts it first",
                    drills.stream()
                            .filter(question ->
                                    contestants.rekal(question, HYBRID).rank() == 1)
                            .count(),
                    drills.size(),
                    1);
        }
        List<Answer> unanswerable =
                board.answers(HYBRID, answer -> !answer.question().isAnswerable());
        report.share(
                "`weak`, of the questions that nothing answers",
                unanswerable.stream().filter(Answer::weak).count(),
                unanswerable.size(),
                0.5);
        judge("entireio/cli", board, Map.of(KEYWORD, List.of(0.55, 0.80), HYBRID, List.of(0.67, 0.89)));
    }

    public void onLoCoMo(Path file, Path work) throws IOException {
        Scoreboard board = new Scoreboard();
        List<LoCoMo> conversations = LoCoMo.read(file);
        for (int at = 0; at < conversations.size(); at++) {
            try (Driver driver =
                    new Driver(Corpus.withoutCode(work.resolve("locomo-" + at), conversations.get(at)::stage), rekal)) {
                ask(driver, conversations.get(at).questions(), board);
            }
        }
        judge("LoCoMo", board, Map.of(KEYWORD, List.of(0.73, 0.91), HYBRID, List.of(0.76, 0.93)));
    }

    private void ask(Driver driver, List<Question> questions, Scoreboard board) throws IOException {
        Contestants contestants = new Contestants(driver);
        driver.set("rekal.model", "minilm");
        driver.cool();
        driver.rekal("clean", "--purge", "--yes");
        driver.rekal("init");
        driver.embed();
        peer.ifPresent(program -> board.add("the peer", contestants.peer(program, questions)));
        board.add("plain BM25", contestants.plainBm25(questions));
        driver.warm();
        for (String mode : List.of(KEYWORD, "semantic", HYBRID)) {
            board.add(
                    mode,
                    questions.stream()
                            .map(question -> contestants.rekal(question, mode))
                            .toList());
        }
        driver.set("rekal.model", "none");
        driver.rekal("index");
        for (String mode : List.of("semantic", HYBRID)) {
            board.add(
                    mode + ", no model",
                    questions.stream()
                            .map(question -> contestants.rekal(question, mode))
                            .toList());
        }
    }

    /** {@code targets} has hit@1 and hit@5 for each mode. */
    private void judge(String set, Scoreboard board, Map<String, List<Double>> targets) {
        new TreeMap<>(targets).forEach((mode, target) -> {
            List<Answer> answers = board.answerable(mode);
            report.share(set + ", " + mode + ": hit@1", hits(answers, 1), answers.size(), target.getFirst());
            report.share(set + ", " + mode + ": hit@5", hits(answers, 5), answers.size(), target.getLast());
        });
        List<Answer> right = board.answers(HYBRID, answer -> answer.rank() == 1);
        report.count(
                set + ": `weak`, of the questions answered rightly",
                right.stream().filter(Answer::weak).count(),
                right.size(),
                right.size() / 10);
        report.limit(
                set + ": the longest default output",
                board.answers(HYBRID, _ -> true).stream()
                        .mapToInt(Answer::tokens)
                        .max()
                        .orElse(0),
                "tokens",
                DEFAULT_TOKENS);
        report.append(board.bySystemAndKind(set));
        report.append(board.bySignal(set, HYBRID));
    }

    private static long hits(List<Answer> answers, int within) {
        return answers.stream().filter(answer -> answer.hit(within) > 0).count();
    }
}
