package rekal.engine.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.git.History;
import rekal.engine.core.ReadView;
import rekal.index.link.Footprint;
import rekal.index.link.LinkedCommit;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.Provenance;
import rekal.search.why.Explanation;
import rekal.search.why.Finding;
import rekal.search.why.LineHistory;
import rekal.search.why.Quotes;
import rekal.search.why.Reason;
import rekal.search.why.Reasons;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;

/**
 * Answers "why", for one caller.
 *
 * @param contents the text that an editor has of the file in question; null for the one that is saved
 */
@API(status = INTERNAL)
public record Explainer(ReadView view, @Nullable String contents) {
    private record Traced(Trace trace, Provenance provenance) {}

    private static final int MOST_CODE_LINES = 6;

    public Explainer(ReadView view) {
        this(view, null);
    }

    /** The sessions alone. */
    public Explanation explain(String target, int limit) {
        return explanationOf(
                trace(TargetParser.parse(view.repository(), new WhyRequest(target, null, limit), contents)),
                limit);
    }

    private Explanation explanationOf(Traced traced, int limit) {
        return view.index((snapshot, _) -> explanation(traced.trace(), limit, snapshot, traced.provenance()));
    }

    /** The reasons for some code, with the sessions behind it. */
    public WhyAnswer answer(WhyRequest request) {
        return answer(request, _ -> true);
    }

    /** Only the reasons that pass a test are given. */
    public WhyAnswer answer(WhyRequest request, Predicate<Reason> allowed) {
        WhyTarget target = TargetParser.parse(view.repository(), request, contents);
        Traced traced = trace(target);
        Trace trace = traced.trace();
        // The sessions are described while the reasons are weighed.
        AsyncTask<Explanation> described = AsyncTask.start(() -> explanationOf(traced, request.limit()));
        return view.index((snapshot, _) -> {
            Map<String, WhyAnswer.Detour> detours = new HashMap<>();
            for (Map.Entry<Integer, WhyAnswer.Detour> detour : trace.detours().entrySet()) {
                detours.put(snapshot.session(detour.getKey()).id(), detour.getValue());
            }

            return new WhyAnswer(
                    target instanceof WhyTarget.Stretch stretch ? stretch.place() : request.target(),
                    target instanceof WhyTarget.Stretch stretch ? codeOf(stretch) : null,
                    trace.outline().asked() == 0 ? List.of() : trace.reasons().in(snapshot, allowed),
                    described.result(),
                    detours,
                    originOf(trace));
        });
    }

    private static WhyAnswer.@Nullable Origin originOf(Trace trace) {
        return trace.reasons().commits().reversed().stream()
                .limit(1)
                .map(Reasons.Message::commit)
                .filter(first -> trace.reasons().commits().size() > 1
                        && !first.sha().equals(trace.outline().commit()))
                .map(first -> new WhyAnswer.Origin(first.sha(), first.subject()))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable String codeOf(WhyTarget.Stretch stretch) {
        List<String> lines = stretch.file().subList(stretch.first() - 1, stretch.last());
        return stretch.isWholeFile() && lines.size() > MOST_CODE_LINES
                ? null
                : lines.stream()
                        .limit(MOST_CODE_LINES)
                        .map(String::stripTrailing)
                        .collect(Collectors.joining("\n"))
                        .stripIndent();
    }

    private Traced trace(WhyTarget target) {
        return switch (target) {
            case WhyTarget.Commits commits -> {
                Provenance provenance = view.linksOf(commits::commits);
                yield new Traced(
                        new CommitTracer(new History(view.repository()), view.catalog(), provenance.links())
                                .trace(commits),
                        provenance);
            }
            case WhyTarget.Stretch stretch -> {
                LineEvidence evidence = new LineEvidence(view, contents != null);
                // git blames while the links are checked.
                AsyncTask<LineTracer.Blamed> blaming =
                        AsyncTask.start(() -> LineTracer.Blamed.of(evidence.past(), stretch));
                Provenance provenance = evidence.linksFor(
                        () -> blaming.result().lines(),
                        () -> blaming.result().forms().stream()
                                .map(LineHistory.Form::line)
                                .toList());
                yield new Traced(
                        new LineTracer(new History(evidence.past()), view.catalog(), provenance.links())
                                .trace(stretch, blaming.result()),
                        provenance);
            }
        };
    }

    private static Explanation explanation(Trace trace, int limit, IndexSnapshot snapshot, Provenance provenance)
            throws IOException {
        Explanation outline = trace.outline();
        return new Explanation(
                outline.commit(),
                outline.subject(),
                outline.path(),
                outline.asked(),
                outline.explained(),
                outline.total(),
                sources(trace.made().stream().limit(limit).toList(), trace, snapshot, provenance),
                sources(trace.nearby(), trace, snapshot, provenance));
    }

    private static List<Explanation.Source> sources(
            List<Finding> findings, Trace trace, IndexSnapshot snapshot, Provenance provenance) throws IOException {
        List<List<Integer>> groups = findings.stream()
                .map(finding -> snapshot.families().group(finding.link().family()))
                .toList();
        List<Footprint> footprints = provenance.footprints(snapshot, groups);
        List<Explanation.Source> sources = new ArrayList<>();
        for (int at = 0; at < findings.size(); at++) {
            Finding finding = findings.get(at);
            LinkedCommit.Link link = finding.link();
            sources.add(new Explanation.Source(
                    snapshot.family(groups.get(at)),
                    footprints.get(at),
                    link.evidence(),
                    finding.commits(),
                    finding.spans(trace.blank()),
                    Quotes.of(snapshot, finding, trace.reasons().context()),
                    new Explanation.Place(
                            snapshot.session(link.member()).id(),
                            link.turn(),
                            link.time() == 0 ? null : Instant.ofEpochMilli(link.time()))));
        }
        return sources;
    }
}
