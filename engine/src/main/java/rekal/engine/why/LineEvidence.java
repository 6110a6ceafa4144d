package rekal.engine.why;

import java.util.List;
import java.util.function.Supplier;
import rekal.capture.Progress;
import rekal.capture.git.Blame;
import rekal.capture.git.Repository;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.index.StoreCaches;
import rekal.index.link.Links;

/**
 * Where the evidence for some lines comes from. An editor asks again and again, so for it git's answers are kept, and captures are few.
 *
 * @param past the repository to ask about commits
 */
record LineEvidence(Repository repository, Repository past, StoreCaches caches) {
    static LineEvidence of(Repository repository, StoreCaches caches, boolean forAnEditor) {
        return new LineEvidence(
                repository, forAnEditor ? repository.remembering(caches.gitAnswers()) : repository, caches);
    }

    /** No commit has captured the conversation behind lines that are not committed, so that is done here. */
    Links linksFor(Supplier<List<Blame>> lines, Progress progress) {
        Links links = caches.provenance(repository, progress).links();
        boolean captured = lines.get().stream().anyMatch(line -> line.commit() == null)
                && caches.store().isWritable()
                && (past.memory() == null || caches.editorCaptures().isDue())
                && new Checkpointer(repository)
                        .ifEnabled("why", Progress.NONE)
                        .filter(report -> report.sessions() > 0)
                        .isPresent();
        return captured ? caches.links().complete(repository, progress).links() : links;
    }
}
