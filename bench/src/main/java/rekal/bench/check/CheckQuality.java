package rekal.bench.check;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import rekal.bench.check.CheckOptions.Row;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Timeline;
import rekal.bench.grading.Grades;
import rekal.bench.grading.Recorded;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.notes.Replies;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;

/** Runs the rows of the part {@code check}. It works in scratch copies, and reports the staged repositories as one. */
public final class CheckQuality {
    /** What is gathered on one side. */
    private record Results(Side side, DeletedLines deletions, Reverses reverses, PastCommits commits) {
        Results(Side side, List<Json> removals) {
            this(side, new DeletedLines(side), new Reverses(side, removals), new PastCommits(side));
        }
    }

    private final String rekal;
    private final CheckOptions options;
    private final Path folder;
    private final ResultTable report;
    private final Replies replies;
    private final Grades grades;
    private final Results quoted;
    private final Results noted;

    /** The copies, and the answers that have no grade yet, are written to {@code folder}. */
    public CheckQuality(String rekal, CheckOptions options, Path folder, ResultTable report) {
        if (options.commits < 1) {
            throw new RekalException("--commits must be at least 1.");
        }
        this.rekal = rekal;
        this.options = options;
        this.folder = SafeFiles.createFolder(folder);
        this.report = report;
        replies = Replies.recorded(options.replies);
        grades = new Grades(Recorded.lines(CheckQuality.class, "grades.model-labelled.jsonl", options.grades));
        List<Json> removals = Recorded.lines(CheckQuality.class, "removals.model-labelled.jsonl", options.removals);
        quoted = new Results(Side.QUOTES, removals);
        noted = new Results(Side.NOTES, removals);
    }

    /** {@code real} is entireio/cli. */
    public void run(Corpus real, List<Corpus> staged) {
        if (options.rows.contains(Row.PHRASES)) {
            try (Driver driver = new Driver(real.copyTo(folder.resolve("phrases")), rekal)) {
                driver.initWithoutModel();
                DeletedLines.byPhrases(driver, report);
            }
        }
        if (staged.isEmpty() || options.needsOnlyTheClone()) {
            return;
        }
        staged.forEach(this::measure);
        for (Results results : List.of(quoted, noted)) {
            results.deletions().report(report, grades);
            results.reverses().report(report, grades);
            results.commits().report(report, grades);
        }
        grades.reportUngraded(report, folder);
    }

    private void measure(Corpus source) {
        String name = source.folder().getFileName().toString();
        List<DrawnCommit> drawn = DrawnCommit.shuffled(source);
        PastNotes notes;
        try (Driver driver = new Driver(source.copyTo(folder.resolve(name + "-whole")), rekal)) {
            driver.initWithoutModel();
            withTheWholeHistory(driver, name, drawn, quoted);
            Replies.Given given = replies.give(driver, driver.corpus().folder().resolve("prompts"), _ -> true);
            report.share(
                    "prompts of " + name + " with a recorded reply",
                    given.taken().number("replies"),
                    given.written().get("prompts").items().size(),
                    0);
            notes = PastNotes.of(replies, given, driver);
            withTheWholeHistory(driver, name, drawn, noted);
        }
        if (options.rows.contains(Row.COMMITS) && !drawn.isEmpty()) {
            List<DrawnCommit> commits =
                    oldestFirst(source, drawn.stream().limit(options.commits).toList());
            for (Results results : List.of(quoted, noted)) {
                Timeline timeline = new Timeline(
                        source,
                        folder.resolve(name + "-" + results.side().name().toLowerCase(Locale.ROOT)),
                        commits.getFirst().sha());
                try (Driver driver = new Driver(timeline.copy(), rekal)) {
                    results.commits().tryIn(driver, timeline, commits, notes);
                }
            }
        }
    }

    /** Of those that have the same second, as after a rebase, a parent comes before its child. */
    private static List<DrawnCommit> oldestFirst(Corpus source, List<DrawnCommit> commits) {
        List<String> history = source.git()
                .require("rev-list", "--topo-order", "--reverse", "HEAD")
                .lines();
        return commits.stream()
                .sorted(Comparator.comparing(DrawnCommit::end)
                        .thenComparingInt(commit -> history.indexOf(commit.sha())))
                .toList();
    }

    private void withTheWholeHistory(Driver driver, String name, List<DrawnCommit> drawn, Results results) {
        if (options.rows.contains(Row.DELETIONS)) {
            results.deletions().tryIn(driver);
        }
        if (options.rows.contains(Row.SPEED)) {
            new CheckCost(driver, report)
                    .run(results.side().label("`check` of a commit of " + name), drawn, options.commits);
        }
        if (options.rows.contains(Row.REVERSES)) {
            results.reverses().tryIn(driver);
        }
    }
}
