package rekal.engine.why;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.git.Blame;
import rekal.capture.git.Repository;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.index.LinkSource;
import rekal.search.Provenance;

/**
 * Where the evidence for some lines comes from. An editor asks again and again, so for it git's answers are kept, and captures are few.
 *
 * @param past the repository to ask about commits
 */
record LineEvidence(LinkSource source, Repository past) {
    static LineEvidence of(LinkSource source, boolean forAnEditor) {
        Repository repository = source.repository();
        return new LineEvidence(
                source, forAnEditor ? repository.remembering(source.caches().gitAnswers()) : repository);
    }

    /** No commit has captured the conversation behind lines that are not committed, so that is done here. */
    Provenance linksFor(Supplier<List<Blame>> lines, Supplier<List<Blame>> earlierForms, Progress progress) {
        Provenance found = source.current(progress);
        boolean captured = lines.get().stream().anyMatch(line -> line.commit() == null)
                && source.caches().store().isWritable()
                && (past.memory() == null || source.caches().editorCaptures().isDue())
                && new Checkpointer(source.repository())
                        .ifEnabled("why", Progress.NONE)
                        .filter(report -> report.sessions() > 0)
                        .isPresent();
        return source.covering(
                captured ? source.current(progress) : found,
                () -> Stream.concat(lines.get().stream(), earlierForms.get().stream())
                        .flatMap(line -> Stream.ofNullable(line.commit()))
                        .collect(Collectors.toSet()));
    }
}
