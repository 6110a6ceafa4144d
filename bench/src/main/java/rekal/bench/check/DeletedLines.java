package rekal.bench.check;

import java.util.ArrayList;
import java.util.List;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Phrase;
import rekal.bench.grading.Answer;
import rekal.bench.grading.Grades;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.notes.NoteQuality;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** Tells the hook of edits that each delete a labelled line, and reports how often it gives the line's reason. */
final class DeletedLines {
    private static final String TYPE = "line";

    private final Side side;
    private final List<Answer> said = new ArrayList<>();
    private int edits;

    DeletedLines(Side side) {
        this.side = side;
    }

    void tryIn(Driver driver) {
        for (Json label : NoteQuality.labelsOf(driver)) {
            if (label.text("type").equals(TYPE)) {
                Deletion deletion = Deletion.of(driver.corpus().repository(), label.text("target"));
                String words = HookWords.in(driver.hook(deletion.event()).output());
                edits++;
                if (!words.isEmpty()) {
                    said.add(Answer.of(
                            TYPE,
                            label.text("target") + "\n" + deletion.line(),
                            label.get("truth").texts(),
                            words));
                }
            }
        }
    }

    /** An answer with no grade counts as wrong. */
    void report(ResultTable report, Grades grades) {
        if (edits > 0) {
            long right = grades.sum(said, TYPE, "right");
            report.share(side.label("an edit deletes a labelled line, and the hook speaks"), said.size(), edits, 0);
            report.share(side.label("it gives the line's reason"), right, edits, side.target(0.4, 0.7));
            report.share(side.label("the same, of what it says"), right, said.size(), side.target(0.65, 0.8));
        }
    }

    /** The same for the written lines of entireio/cli. Their labels have phrases, and so need no grader. */
    static void byPhrases(Driver driver, ResultTable report) {
        record Outcome(int number, boolean spoke, boolean right) {}
        List<LabelledLine> lines = LabelledLine.all();
        List<Outcome> outcomes = new ArrayList<>();
        for (int number = 0; number < lines.size(); number++) {
            LabelledLine line = lines.get(number);
            if (line.kind().equals("written")) {
                String words =
                        HookWords.in(driver.hook(Deletion.of(driver.corpus().repository(), line.target())
                                        .event())
                                .output());
                Outcome outcome = new Outcome(number, !words.isEmpty(), Phrase.anyIn(line.phrases(), words));
                outcomes.add(outcome);
                SafeFiles.append(
                        driver.corpus().folder().resolve("said.jsonl"),
                        JsonText.write(Json.object(
                                        "number",
                                        number,
                                        "target",
                                        line.target(),
                                        "right",
                                        outcome.right(),
                                        "said",
                                        words))
                                + "\n");
            }
        }
        report.shareInHalves(
                "an edit deletes a `written` line of entireio/cli, and the hook speaks",
                outcomes,
                Outcome::number,
                Outcome::spoke,
                0);
        report.shareInHalves("it says a phrase of the reason", outcomes, Outcome::number, Outcome::right, 0.4);
        report.shareInHalves(
                "the same, of what it says",
                outcomes.stream().filter(Outcome::spoke).toList(),
                Outcome::number,
                Outcome::right,
                0.65);
    }
}
