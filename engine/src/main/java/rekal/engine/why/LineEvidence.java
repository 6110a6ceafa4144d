package rekal.engine.why;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Blame;
import rekal.capture.git.Repository;
import rekal.capture.ingest.CaptureReport;
import rekal.engine.core.ReadView;
import rekal.search.Provenance;

/**
 * Where the evidence for some lines comes from.
 *
 * @param forAnEditor an editor asks again and again, so git's answers are kept for it, and captures are few
 */
record LineEvidence(ReadView view, boolean forAnEditor) {
    /** The repository to ask about commits. */
    Repository past() {
        return forAnEditor ? view.memoizedRepository() : view.repository();
    }

    /** The links of the lines' commits. The lines are asked for late, so that git blames while the links are checked. */
    Provenance linksFor(Supplier<List<Blame>> lines, Supplier<Stream<String>> earlierCommits) {
        Supplier<Set<String>> commits = () -> Stream.concat(
                        lines.get().stream().flatMap(line -> Stream.ofNullable(line.commit())), earlierCommits.get())
                .collect(Collectors.toSet());
        Provenance links = view.linksOf(commits);
        if (lines.get().stream().allMatch(line -> line.commit() != null)) {
            return links;
        }
        // No commit has captured the conversation behind lines that are not committed.
        Optional<CaptureReport> capture =
                forAnEditor ? view.captureNewTurnsThrottled("why") : view.captureNewTurns("why");
        return capture.filter(report -> report.sessions() > 0).isPresent() ? view.linksOf(commits) : links;
    }
}
