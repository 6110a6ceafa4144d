package rekal.engine.why;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.History;
import rekal.engine.core.ReadView;
import rekal.engine.trace.LineHistory;
import rekal.search.Provenance;
import rekal.search.statement.TurnRef;
import rekal.search.why.Explanation;
import rekal.search.why.ReasonChooser;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyEvidence;
import rekal.search.why.WhyRequest;

/**
 * Answers "why", for one caller.
 *
 * @param contents the text that an editor has of the file in question; null for the one that is saved
 */
public record Explainer(ReadView view, @Nullable String contents) {
    private record Traced(Trace trace, Provenance provenance) {}

    private static final int MOST_CODE_LINES = 6;

    public Explainer(ReadView view) {
        this(view, null);
    }

    /** The sessions alone, with no quotes. */
    public Explanation explain(String target, int limit) {
        Traced traced = trace(TargetParser.parse(view.repository(), new WhyRequest(target, null, limit), contents));
        return describe(traced, limit).with(_ -> List.of());
    }

    /** The reasons for some code, with the sessions behind it. */
    public WhyAnswer answer(WhyRequest request) {
        return answer(request, _ -> true);
    }

    /** Quotes only the turns and the commits' messages that pass a test. */
    public WhyAnswer answer(WhyRequest request, Predicate<TurnRef> allowed) {
        WhyTarget target = TargetParser.parse(view.repository(), request, contents);
        Traced traced = trace(target);
        Trace trace = traced.trace();
        // The sessions are described while the reasons are ranked.
        AsyncTask<TracedSessions> sessions = AsyncTask.start(() -> describe(traced, request.limit()));
        return view.index((snapshot, _) -> {
            Map<String, WhyAnswer.Detour> detours = new HashMap<>();
            for (Map.Entry<Integer, WhyAnswer.Detour> detour : trace.detours().entrySet()) {
                detours.put(snapshot.session(detour.getKey()).id(), detour.getValue());
            }
            ReasonChooser chooser = new ReasonChooser(
                    snapshot,
                    view.splitter(),
                    trace.evidence(),
                    allowed,
                    traced.provenance().standingIn(snapshot));
            return new WhyAnswer(
                    target instanceof WhyTarget.Lines asked ? asked.place() : request.target(),
                    target instanceof WhyTarget.Lines asked ? codeOf(asked) : null,
                    trace.outline().asked() == 0 ? List.of() : chooser.reasons(),
                    sessions.result().with(chooser::quotesOf),
                    detours,
                    originOf(trace));
        });
    }

    private static WhyAnswer.@Nullable Origin originOf(Trace trace) {
        List<WhyEvidence.Message> commits = trace.evidence().commits();
        if (commits.size() < 2) {
            return null;
        }
        CommitDiff first = commits.getLast().commit();
        return first.sha().equals(trace.outline().commit()) ? null : new WhyAnswer.Origin(first.sha(), first.subject());
    }

    private static @Nullable String codeOf(WhyTarget.Lines asked) {
        List<String> lines = asked.file().subList(asked.first() - 1, asked.last());
        return asked.isWholeFile() && lines.size() > MOST_CODE_LINES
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
            case WhyTarget.Lines asked -> {
                LineEvidence evidence = new LineEvidence(view, contents != null);
                // git blames while the links are checked.
                AsyncTask<LineTracer.Blamed> blaming =
                        AsyncTask.start(() -> LineTracer.Blamed.of(evidence.past(), asked));
                Provenance provenance = evidence.linksFor(
                        () -> blaming.result().lines(),
                        () -> blaming.result().forms().stream()
                                .map(LineHistory.Form::line)
                                .toList());
                yield new Traced(
                        new LineTracer(new History(evidence.past()), view.catalog(), provenance.links())
                                .trace(asked, blaming.result()),
                        provenance);
            }
        };
    }

    private TracedSessions describe(Traced traced, int limit) {
        return view.index((snapshot, _) -> TracedSessions.of(traced.trace(), limit, snapshot, traced.provenance()));
    }
}
