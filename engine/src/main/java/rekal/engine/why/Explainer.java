package rekal.engine.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.AsyncTask;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.History;
import rekal.capture.ledger.StoredNote;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteScope;
import rekal.engine.trace.Contribution;
import rekal.engine.trace.RegionWalk;
import rekal.index.link.EditCatalog;
import rekal.index.link.Footprint;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.index.lucene.RecallIndex;
import rekal.search.Provenance;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.TurnRef;
import rekal.search.why.ChangeReasons;
import rekal.search.why.CodeHistory;
import rekal.search.why.CodeWriter;
import rekal.search.why.Explanation;
import rekal.search.why.NoteReasons;
import rekal.search.why.Reason;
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
    private record Traced(Trace trace, TracedHistory history, Provenance provenance) {}

    private static final int MOST_CODE_LINES = 6;

    public Explainer(ReadView view) {
        this(view, null);
    }

    /** The sessions alone, with no quotes. */
    public Explanation explain(String target, int limit) {
        Traced traced =
                trace(TargetParser.parse(view.repository(), new WhyRequest(target, null, limit), contents), limit);
        return describe(traced.trace(), traced.provenance(), limit).withoutQuotes();
    }

    /**
     * The work that an answer rests on: the commits behind the code and its earlier forms, and the sessions of lines that are not
     * committed. Empty if no session had a part in it.
     */
    public List<NoteScope> workOf(WhyRequest request) {
        Traced traced = trace(TargetParser.parse(view.repository(), request, contents), request.limit());
        Set<String> commits = new HashSet<>();
        Set<Integer> uncommitted = new HashSet<>();
        for (Contribution contribution : traced.trace().made()) {
            commits.addAll(contribution.commits());
            if (contribution.commits().isEmpty()) {
                uncommitted.add(contribution.link().family());
            }
        }
        Stream.concat(traced.trace().evidence().writers().stream(), traced.history().writers().stream())
                .flatMap(writer -> Stream.ofNullable(writer.commit()))
                .forEach(commits::add);
        List<NoteScope> work = new ArrayList<>();
        if (!commits.isEmpty()) {
            work.add(NoteScope.ofCommits(commits));
        }
        if (!uncommitted.isEmpty()) {
            work.add(NoteScope.ofSessions(view.index((snapshot, _) -> idsOf(uncommitted, snapshot))));
        }
        return work;
    }

    /**
     * Whether one of this clone's own sessions made some of the code, and has no note for that work. It does not find out what is
     * due, which is slow.
     */
    public boolean couldBeNoted(Explanation explanation) {
        return view.index((snapshot, _) -> {
            for (Explanation.Source source : explanation.sessions()) {
                int family = source.session().number();
                // A note for a commit that the session no longer has may be for this one, before a rebase.
                Set<String> others = source.footprint().commits().stream()
                        .map(Footprint.Made::sha)
                        .filter(commit -> !source.commits().contains(commit))
                        .collect(Collectors.toSet());
                boolean lacksNotes = new NoteIndex(snapshot)
                        .of(family).stream().allMatch(note -> note.commit() == null || others.contains(note.commit()));
                if (lacksNotes && !new RecallIndex(snapshot).isSynced(family)) {
                    return true;
                }
            }
            return false;
        });
    }

    private static List<String> idsOf(Collection<Integer> sessions, IndexSnapshot snapshot) throws IOException {
        List<String> ids = new ArrayList<>();
        for (int session : sessions) {
            ids.add(snapshot.session(session).id());
        }
        return ids;
    }

    /** The reasons for some code, with the sessions behind it. */
    public WhyAnswer answer(WhyRequest request) {
        return answer(request, _ -> true, _ -> true);
    }

    /** Gives only the turns, the commits' messages and the notes that pass a test. */
    public WhyAnswer answer(WhyRequest request, Predicate<TurnRef> allowed, Predicate<StoredNote> allowedNotes) {
        WhyTarget target = TargetParser.parse(view.repository(), request, contents);
        Traced traced = trace(target, request.limit());
        // A commit's message may repeat a secret that was kept out of the conversation, or forgotten.
        UnaryOperator<String> redact = Redactor.forShowing(view.repository())::redact;
        Trace trace = traced.trace().rewritten(redact);
        // The sessions are described while the reasons are ranked.
        AsyncTask<TracedSessions> sessions =
                AsyncTask.start(() -> describe(trace, traced.provenance(), request.limit()));
        return view.index((snapshot, _) -> {
            Map<String, WhyAnswer.Detour> detours = new HashMap<>();
            for (Map.Entry<Integer, WhyAnswer.Detour> detour : trace.detours().entrySet()) {
                detours.put(snapshot.session(detour.getKey()).id(), detour.getValue());
            }
            StandingLookup standings = traced.provenance().standingIn(snapshot);
            ReasonChooser chooser = new ReasonChooser(snapshot, view.splitter(), trace.evidence(), allowed, standings);
            NoteReasons notes = new NoteReasons(
                    snapshot, view.splitter(), traced.provenance().links(), standings, allowedNotes);
            List<Reason> reasons = trace.outline().asked() == 0
                    ? List.of()
                    : notes.with(chooser.reasons(), trace.evidence(), trace.code());
            standings.prepare(idsOf(
                    traced.history().writers().stream().map(CodeWriter::family).toList(), snapshot));
            CodeHistory history = traced.history()
                    .explained(
                            new ChangeReasons(snapshot, view.splitter(), allowed, standings, notes), reasons, redact);
            if (target instanceof WhyTarget.Removed removed && removed.renamedTo() == null) {
                GoneCode gone = GoneCode.by(removed.commit(), standings);
                reasons = reasons.stream().map(gone::marked).toList();
                history = gone.marked(history);
            }
            WhyTarget.Lines lines = switch (target) {
                case WhyTarget.Commits _ -> null;
                case WhyTarget.Lines asked -> asked;
                case WhyTarget.Removed removed -> removed.lines();
            };
            return new WhyAnswer(
                    target instanceof WhyTarget.Lines asked ? asked.place() : request.target(),
                    lines == null ? null : codeOf(lines),
                    traced.history().traced().isEmpty() ? reasons : latestFirst(reasons, history),
                    sessions.result().with(chooser, standings),
                    detours,
                    originOf(trace),
                    history);
        });
    }

    /** The reason for the latest change goes before all that were given for earlier commits, since it may overturn them. */
    private static List<Reason> latestFirst(List<Reason> reasons, CodeHistory history) {
        Reason latest = history.changes().size() < 2
                ? null
                : history.changes().getFirst().reason();
        // A note that stands has not been overturned.
        boolean opensWithANote = !reasons.isEmpty()
                && reasons.getFirst().note() != null
                && !reasons.getFirst().standing().isDead();
        if (latest == null || opensWithANote) {
            return reasons;
        }
        Reason first = reasons.stream()
                .filter(reason -> reason.text().contains(latest.text()))
                .findFirst()
                .orElse(latest);
        List<Reason> sorted = new ArrayList<>(reasons);
        sorted.remove(first);
        sorted.addFirst(first);
        sorted.sort(Comparator.comparing(reason -> !reason.isUncommitted()));
        return sorted;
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

    private Traced trace(WhyTarget target, int limit) {
        return switch (target) {
            case WhyTarget.Commits commits -> {
                Provenance provenance = view.linksOf(commits::commits);
                yield new Traced(
                        new CommitTracer(new History(view.repository()), view.catalog(), provenance.links())
                                .trace(commits),
                        TracedHistory.NONE,
                        provenance);
            }
            case WhyTarget.Lines asked when asked.first() == asked.last() -> trace(asked, null, null, limit);
            case WhyTarget.Lines asked ->
                trace(
                        asked,
                        AsyncTask.start(() -> ShapingCommits.of(view.repository(), asked, contents != null)),
                        null,
                        limit);
            case WhyTarget.Removed removed ->
                trace(
                        removed.lines(),
                        AsyncTask.start(() -> ShapingCommits.of(view.repository(), removed)),
                        new CodeHistory.Removal(removed.commit().sha(), removed.renamedTo()),
                        limit);
        };
    }

    /** Without a walk, the history is what blame tells. */
    private Traced trace(
            WhyTarget.Lines asked,
            @Nullable AsyncTask<RegionWalk.Result> walking,
            CodeHistory.@Nullable Removal removal,
            int limit) {
        LineEvidence evidence = new LineEvidence(view, contents != null);
        // git blames while the links are checked.
        AsyncTask<LineTracer.Blamed> blaming = AsyncTask.start(() -> LineTracer.Blamed.of(evidence.past(), asked));
        Supplier<RegionWalk.Result> walk =
                () -> walking == null ? ShapingCommits.of(blaming.result().forms()) : walking.result();
        Provenance provenance = evidence.linksFor(
                () -> blaming.result().lines(),
                () -> Stream.concat(
                        blaming.result().forms().stream()
                                .flatMap(form -> Stream.ofNullable(form.line().commit())),
                        walk.get().changes().stream()
                                .map(change -> change.commit().sha())));
        History past = new History(evidence.past());
        EditCatalog catalog = view.catalog();
        Trace trace = new LineTracer(past, catalog, provenance.links()).trace(asked, blaming.result());
        if (walking == null) {
            return new Traced(trace, new TracedHistory(walk.get(), Map.of(), null), provenance);
        }
        TracedHistory history = TracedHistory.of(
                walk.get(), new HistoryTracer(past, catalog, provenance.links()), asked, limit, removal);
        return new Traced(trace.including(history.removers()), history, provenance);
    }

    private TracedSessions describe(Trace trace, Provenance provenance, int limit) {
        return view.index((snapshot, _) -> TracedSessions.of(trace, limit, snapshot, provenance));
    }
}
