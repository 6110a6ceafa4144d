package rekal.engine.share;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.SealedRows;
import rekal.engine.core.ReadView;

/** Asks the {@link Gate} which notes may be part of a text about some commits. */
record PassingNotes(ReadView view, CommitStories stories) {
    /**
     * The keys of some families' calls that may leave. Each has read a turn of the text. What else it rests on may also be
     * behind commits that a remote has.
     *
     * @param told the identities of the rows that pass for the text's own commits
     */
    Set<UUID> of(List<String> sessions, Set<Long> told) {
        Map<UUID, CallSources> calls = view.ledger(ledger -> CallSources.of(ledger, sessions));
        if (calls.isEmpty()) {
            return Set.of();
        }
        List<CommitStories.Family> pushed = pushedFamilies(calls.values().stream()
                .filter(call -> !call.synced() && !told.containsAll(call.turns().values()))
                .map(CallSources::sessionId)
                .collect(Collectors.toSet()));
        return view.ledger(ledger -> {
            Gate gate = new Gate(view.repository(), ledger, CommitTurns.Use.PASSING_ON);
            Set<Long> turns = new HashSet<>(told);
            for (CommitStories.Story story : pushed.isEmpty()
                    ? List.<CommitStories.Story>of()
                    : stories.start(pushed, ledger).result()) {
                turns.addAll(gate.passing(
                        story, SessionRows.read(ledger, story.family().ids(), SealedRows.Origin.ANY), _ -> false));
            }
            Set<UUID> passing = gate.passingCalls(calls.values(), turns, Set.of());
            return calls.values().stream()
                    .filter(call -> !Collections.disjoint(told, call.turns().values()))
                    .map(CallSources::key)
                    .filter(passing::contains)
                    .collect(Collectors.toSet());
        });
    }

    private List<CommitStories.Family> pushedFamilies(Set<String> sessions) {
        List<String> tips = sessions.isEmpty()
                ? List.of()
                : view.repository().git().run("rev-parse", "--remotes").lines();
        return tips.isEmpty()
                ? List.of()
                : stories.familiesOf(stories.reachedFrom(tips), Set.of()).stream()
                        .filter(family -> sessions.contains(family.root().id()))
                        .toList();
    }
}
