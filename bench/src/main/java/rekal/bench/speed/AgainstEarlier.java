package rekal.bench.speed;

import java.util.List;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.bench.quality.ReasonQuality;

/** Times warm questions with this build and an earlier one, in turns, each in a copy of the corpus. */
public record AgainstEarlier(Driver now, Driver earlier, ResultTable report) {
    private static final double AT_MOST = 1.5;

    public void run() {
        earlier.takeVectorsOf(now);
        ReasonQuality.prepare(earlier);
        compare("why", LabelledLine.all().stream().map(LabelledLine::target).toList());
        compare("search", Questions.texts());
    }

    private void compare(String command, List<String> questions) {
        Samples ours = new Samples();
        Samples theirs = new Samples();
        // This build has answered them once already.
        questions.forEach(question -> earlier.rekal(command, "--", question));
        for (String question : questions) {
            ours.add(now.rekal(command, "--", question).millis());
            theirs.add(earlier.rekal(command, "--", question).millis());
        }
        report.atMost(
                "`" + command + "`, worker warm", ours.median(), "the earlier build", theirs.median(), "ms", AT_MOST);
    }
}
