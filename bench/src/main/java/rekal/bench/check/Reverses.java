package rekal.bench.check;

import java.util.ArrayList;
import java.util.List;
import rekal.bench.corpus.Corpus;
import rekal.bench.grading.Answer;
import rekal.bench.grading.Grades;
import rekal.bench.grading.Recorded;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** Reverses commits that removed something for a stated reason, and reports how often {@code check} names the commit. */
final class Reverses {
    private static final String TYPE = "removal";

    private final Side side;
    private final List<Json> labels;
    private final List<Answer> named = new ArrayList<>();
    private int reversed;
    private int atHead;
    private int namedAtHead;
    private int broughtBack;

    Reverses(Side side, List<Json> labels) {
        this.side = side;
        this.labels = labels;
    }

    /** It leaves the repository at the HEAD that it had, with no uncommitted change. */
    void tryIn(Driver driver) {
        Corpus corpus = driver.corpus();
        String branch = corpus.git().require("symbolic-ref", "HEAD").output().strip();
        for (Json label : Recorded.about(driver, labels)) {
            String commit = label.text("commit");
            boolean applies = reverse(corpus, commit);
            if (!applies) {
                corpus.git().require("update-ref", "--no-deref", "HEAD", commit);
                corpus.moveTo("HEAD");
                if (!reverse(corpus, commit)) {
                    throw new RekalException("commit " + commit + " cannot be reversed in " + corpus.repository());
                }
            }
            List<Json> findings = Findings.of(driver);
            SafeFiles.append(
                    corpus.folder().resolve("reverses.jsonl"),
                    JsonText.write(Json.object(
                                    "notes",
                                    side == Side.NOTES,
                                    "label",
                                    label.value(),
                                    "at_head",
                                    applies,
                                    "findings",
                                    findings.stream().map(Json::value).toList()))
                            + "\n");
            count(
                    label,
                    applies,
                    findings.stream()
                            .filter(finding -> finding.text("commit").equals(commit))
                            .toList());
            corpus.git().require("symbolic-ref", "HEAD", branch);
            corpus.moveTo("HEAD");
        }
    }

    /** Whether the reverse applied with no conflict, and changed anything. */
    private static boolean reverse(Corpus corpus, String commit) {
        boolean applied = corpus.git().run("revert", "--no-commit", commit).succeeded();
        // Git's note of a revert in progress would give the commit away.
        corpus.git().require("revert", "--quit");
        return applied && !corpus.git().run("diff", "--cached", "--quiet").succeeded();
    }

    private void count(Json label, boolean applies, List<Json> naming) {
        reversed++;
        atHead += applies ? 1 : 0;
        if (!naming.isEmpty()) {
            namedAtHead += applies ? 1 : 0;
            broughtBack +=
                    naming.stream().anyMatch(finding -> finding.text("kind").equals("brings-back")) ? 1 : 0;
            named.add(Answer.of(
                    TYPE,
                    label.text("removed"),
                    List.of(label.text("reason")),
                    naming.getFirst().text("text")));
        }
    }

    void report(ResultTable report, Grades grades) {
        if (reversed > 0) {
            report.share(
                    side.label("the reverse of a removal is named"), named.size(), reversed, side.target(0.6, 0.8));
            report.share(side.label("the same, of those that apply at HEAD"), namedAtHead, atHead, 0);
            report.share(side.label("of the named ones, as `brings-back`"), broughtBack, named.size(), 0);
            report.share(
                    side.label("of the named ones, with the labelled reason"),
                    grades.sum(named, TYPE, "right"),
                    named.size(),
                    0);
        }
    }
}
