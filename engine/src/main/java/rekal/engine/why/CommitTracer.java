package rekal.engine.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.History;
import rekal.engine.trace.CommitOrigins;
import rekal.engine.trace.Contribution;
import rekal.engine.trace.RelatedEdits;
import rekal.index.link.EditCatalog;
import rekal.index.link.Links;
import rekal.search.why.CodeContext;
import rekal.search.why.CodeWriter;
import rekal.search.why.Explanation;
import rekal.search.why.NoteEvidence;
import rekal.search.why.WhyEvidence;

/** Traces commits. */
record CommitTracer(History history, EditCatalog catalog, Links links) {
    Trace trace(WhyTarget.Commits target) {
        CommitOrigins origins = new CommitOrigins(history, catalog, links);
        List<Contribution> each = origins.of(target.commits());
        List<Contribution> contributions = Contribution.byFamily(each);
        Set<String> linked = each.stream()
                .flatMap(contribution -> contribution.commits().stream())
                .collect(Collectors.toSet());
        // A merge that changed nothing itself is no commit to explain, so a merge and its range count the same.
        Set<String> merges = target.commits().size() > 1 ? history.merges(target.commits()) : Set.of();
        int asked = (int) target.commits().stream()
                .filter(sha -> linked.contains(sha) || !merges.contains(sha))
                .count();
        String named = target.named();
        Optional<CommitDiff> commit =
                named == null ? Optional.empty() : CommitDiff.of(history.repository(), named, null);
        CodeContext context = CodeContext.ofCommits(
                target.commits().size() == 1 && commit.isPresent()
                        ? commit.get().subject()
                        : String.join(
                                "\n",
                                new TreeSet<>(history.repository()
                                        .subjects(target.commits())
                                        .values())),
                commit.map(CommitDiff::body).orElse(""));
        List<CodeWriter> writers = new ArrayList<>();
        for (Contribution contribution :
                contributions.subList(0, Math.min(contributions.size(), WhyEvidence.MOST_WRITERS))) {
            List<CodeWriter.Anchor> edits = RelatedEdits.of(contribution, catalog, origins.editsIn(contribution));
            writers.add(new CodeWriter(contribution.link().family(), edits, contribution.commit(), false));
        }
        return new Trace(
                new Explanation(
                        named,
                        commit.map(CommitDiff::subject).orElse(null),
                        null,
                        asked,
                        linked.size(),
                        contributions.size(),
                        List.of(),
                        List.of()),
                contributions,
                contributions.isEmpty() && named != null ? origins.near(named) : List.of(),
                Map.of(),
                new WhyEvidence(
                        context,
                        writers,
                        commit.stream()
                                .map(only -> new WhyEvidence.Message(only, false))
                                .toList(),
                        false),
                new NoteEvidence(
                        contributions.stream()
                                .map(contribution -> contribution.link().family())
                                .collect(Collectors.toSet()),
                        Set.copyOf(target.commits()),
                        false,
                        List.of()),
                _ -> false);
    }
}
