package rekal.bench.check;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Timeline;
import rekal.bench.grading.Answer;
import rekal.bench.grading.Grades;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.store.SafeFiles;

/** Checks real commits, each with only its past, and reports how many findings they get and how many of those are worth reading. */
final class PastCommits {
    private static final String TYPE = "finding";
    private static final List<String> KINDS = List.of("undoes", "brings-back", "open");

    private record Finding(String kind, Answer answer, boolean isFromTheFuture) {}

    private final Side side;
    private final List<List<Finding>> byCommit = new ArrayList<>();
    private long notesPresent;
    private long notesPossible;

    PastCommits(Side side) {
        this.side = side;
    }

    /** {@code driver} runs in the timeline's copy. The commits are oldest first. */
    void tryIn(Driver driver, Timeline timeline, List<DrawnCommit> commits, PastNotes notes) {
        driver.initWithoutModel();
        for (DrawnCommit commit : commits) {
            timeline.advanceTo(commit.sha(), commit.end());
            driver.rekal("watch", "--once");
            if (driver.number("SELECT count(*) AS n FROM turns WHERE epoch_ms(ts) >= "
                            + commit.end().toEpochMilli())
                    > 0) {
                throw new RekalException("the ledger has a turn that is later than " + commit.sha());
            }
            if (side == Side.NOTES) {
                notes.giveTo(driver);
                notesPresent += driver.number("SELECT count(*) AS n FROM notes");
                notesPossible += notes.before(commit.end());
            }
            byCommit.add(Findings.of(driver, commit.range()).stream()
                    .map(finding -> read(driver.corpus(), commit, finding))
                    .toList());
        }
    }

    /** Also adds it to {@code findings.jsonl} in the corpus's folder, with its source and the id of its grade. */
    private static Finding read(Corpus corpus, DrawnCommit commit, Json finding) {
        String path = finding.text("path");
        Answer answer = Answer.of(
                TYPE,
                commit.subject() + "\n\n" + NearbyDiff.of(corpus.git(), commit.sha(), path, finding.number("line")),
                List.of(),
                finding.text("kind") + ", " + path + ":" + finding.number("line") + "\n" + finding.text("text"));
        SafeFiles.append(
                corpus.folder().resolve("findings.jsonl"),
                JsonText.write(Json.object(
                                "id",
                                answer.id(),
                                "checked",
                                commit.sha(),
                                "subject",
                                commit.subject(),
                                "finding",
                                finding.value()))
                        + "\n");
        return new Finding(finding.text("kind"), answer, isLater(corpus.git(), finding, commit));
    }

    private static boolean isLater(Git git, Json finding, DrawnCommit commit) {
        Instant said = Fields.time(finding.get("ts"));
        if (said != null && !said.isBefore(commit.end())) {
            return true;
        }
        String named = finding.text("commit");
        // A commit of another branch is in the past by its time. A descendant may have the same second, as after a
        // rebase.
        return !named.isEmpty()
                && !git.run("merge-base", "--is-ancestor", named, commit.sha()).succeeded()
                && Long.parseLong(git.require("log", "-1", "--format=%ct", named)
                                        .output()
                                        .strip())
                                + 1
                        >= commit.end().getEpochSecond();
    }

    /** A finding with no grade counts as not worth reading. */
    void report(ResultTable report, Grades grades) {
        if (byCommit.isEmpty()) {
            return;
        }
        List<Finding> all = byCommit.stream().flatMap(List::stream).toList();
        report.share(
                side.label("findings on real commits that are worth reading"),
                worth(all, grades),
                all.size(),
                side.target(0.6, 0.8));
        for (String kind : KINDS) {
            List<Finding> some =
                    all.stream().filter(finding -> finding.kind().equals(kind)).toList();
            report.share(side.label("of the kind `" + kind + "`"), worth(some, grades), some.size(), 0);
        }
        report.alone(side.label("findings for 100 commits"), 100.0 * all.size() / byCommit.size(), "");
        report.alone(
                side.label("the most for one commit"),
                byCommit.stream().mapToInt(List::size).max().orElse(0),
                "");
        report.share(
                side.label("commits with none"),
                byCommit.stream().filter(List::isEmpty).count(),
                byCommit.size(),
                0);
        report.count(
                side.label("findings that name a later commit or turn"),
                all.stream().filter(Finding::isFromTheFuture).count(),
                all.size(),
                0);
        if (side == Side.NOTES) {
            report.share(
                    side.label("notes on earlier turns that the ledger has, summed over the commits"),
                    notesPresent,
                    notesPossible,
                    0);
        }
    }

    private static long worth(List<Finding> findings, Grades grades) {
        return grades.sum(findings.stream().map(Finding::answer).toList(), TYPE, "worth");
    }
}
