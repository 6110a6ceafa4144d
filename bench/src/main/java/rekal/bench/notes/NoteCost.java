package rekal.bench.notes;

import java.nio.file.Path;
import java.util.List;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.JsonText;

/** Times warm commands with the recorded notes and without, in turns, each in a copy of the corpus. Both have their vectors already. */
public record NoteCost(Driver with, Driver without, ResultTable report) {
    private static final double AT_MOST = 1.2;
    private static final int COMMITS = 40;

    public void run(Path folder) {
        NoteQuality.takeReplies(with, report, folder);
        for (Driver driver : List.of(with, without)) {
            driver.embed();
            driver.warm();
        }
        int notes = JsonText.parse(with.rekal("notes", "--json").output())
                .get("notes")
                .items()
                .size();
        report.alone("notes in the ledger that is timed", notes, "notes");
        compare("search", Questions.texts());
        compare("why", LabelledLine.all().stream().map(LabelledLine::target).toList());
        with.set("rekal.writer", "echo {}");
        with.set("rekal.notes", "auto");
        InTurns taken = InTurns.take(COMMITS, _ -> commit(with), _ -> commit(without));
        report.atMost("an empty commit with `rekal.notes auto`", taken, "with notes off", "ms", AT_MOST);
    }

    private void compare(String command, List<String> operands) {
        InTurns taken = InTurns.take(
                operands.size(),
                round -> with.rekal(command, "--", operands.get(round)).millis(),
                round -> without.rekal(command, "--", operands.get(round)).millis());
        report.atMost("`" + command + "` with notes, worker warm", taken, "without", "ms", AT_MOST);
    }

    private static double commit(Driver driver) {
        double millis = driver.run("git", "commit", "--quiet", "--allow-empty", "-m", "Nothing")
                .millis();
        // The next commit, of either side, is not to be timed while this one is captured.
        Driver.pause(400);
        return millis;
    }
}
