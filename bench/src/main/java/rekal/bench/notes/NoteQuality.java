package rekal.bench.notes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rekal.bench.grading.Answer;
import rekal.bench.grading.Grades;
import rekal.bench.grading.Recorded;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.text.Tokens;

/** Takes the recorded replies into labelled repositories, and reports the grades of their answers with notes and without. */
public final class NoteQuality {
    private final ResultTable report;
    private final Path folder;
    private final Grades grades = new Grades(Recorded.lines(NoteQuality.class, "grades.model-labelled.jsonl"));

    /** The prompts, and the answers that have no grade yet, are written to {@code folder}. */
    public NoteQuality(ResultTable report, Path folder) {
        this.report = report;
        this.folder = folder;
    }

    /** Reports some repositories as one. Their ledgers are made anew, and are left with the notes. */
    public void run(List<Driver> drivers) {
        List<Answer> quoted = new ArrayList<>();
        List<Answer> noted = new ArrayList<>();
        for (Driver driver : drivers) {
            Answers answers = new Answers(driver, labelsOf(driver));
            driver.initWithoutModel();
            quoted.addAll(answers.toLabels());
            takeReplies(driver, report, folder);
            noted.addAll(answers.toLabels());
            noted.addAll(answers.notes());
        }
        report("quotes: ", quoted, false);
        report("notes: ", noted, true);
        report.count(
                "notes that their sources do not support",
                grades.sum(noted, "note", "unsupported"),
                grades.count(noted, "note"),
                2);
        grades.reportUngraded(report, folder);
    }

    /** The labelled lines, sessions and branches of a repository. */
    public static List<Json> labelsOf(Driver driver) {
        return Recorded.about(driver, Recorded.lines(NoteQuality.class, "labels.model-labelled.jsonl"));
    }

    /** Gives a repository the recorded reply to each of its prompts that has one. */
    static void takeReplies(Driver driver, ResultTable report, Path folder) {
        Replies.Given given = Replies.recorded(List.of())
                .give(
                        driver,
                        folder.resolve("prompts-" + driver.corpus().folder().getFileName()),
                        _ -> true);
        Json written = given.written();
        Json taken = given.taken();
        long characters = driver.number("SELECT sum(length(content))::BIGINT AS n FROM turns");
        report.atMost(
                "tokens in all prompts",
                (double) written.number("tokens"),
                "the ledger's text",
                Tokens.of(characters),
                "tokens",
                3);
        report.share(
                "prompts with a recorded reply",
                taken.number("replies"),
                written.get("prompts").items().size(),
                0);
        int dropped = taken.get("dropped").items().size();
        report.share("their notes that pass the checks", taken.number("notes"), taken.number("notes") + dropped, 0);
    }

    private void report(String prefix, List<Answer> answers, boolean withTargets) {
        int targets = withTargets ? 1 : 0;
        report.share(
                prefix + "the first answer of `why` is the reason",
                grades.sum(answers, "line", "right"),
                grades.count(answers, "line"),
                0.78 * targets);
        long learned = grades.sum(answers, "session", "learned");
        report.share(
                prefix + "points learned from a session's digest",
                learned,
                learned + grades.sum(answers, "session", "missed"),
                0.85 * targets);
        long kept = grades.sum(answers, "session", "keep");
        report.share(prefix + "its lines to keep", kept, kept + grades.sum(answers, "session", "cut"), 0.88 * targets);
        report.alone(
                prefix + "its length, mean",
                answers.stream()
                        .filter(answer -> answer.type().equals("session"))
                        .mapToInt(answer -> Tokens.of(answer.answer().length()))
                        .average()
                        .orElse(0),
                "tokens");
        report.share(
                prefix + "branches' digests that are fit to paste",
                grades.sum(answers, "branch", "paste"),
                grades.count(answers, "branch"),
                0.7 * targets);
    }
}
