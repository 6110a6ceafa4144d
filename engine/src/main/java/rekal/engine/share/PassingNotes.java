package rekal.engine.share;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRows;
import rekal.engine.core.ReadView;

/**
 * Asks the {@link Gate} which notes may be part of a text about some commits.
 *
 * @param families those that made them
 */
record PassingNotes(ReadView view, CommitStories stories, List<CommitStories.Family> families) {
    /**
     * The keys of some families' calls that may leave. Each has read a turn of the text. What else it rests on may also be
     * behind commits that a remote has, or be such a commit.
     *
     * @param told the identities of the rows that pass for the text's own commits
     */
    Set<UUID> of(List<String> sessions, Set<Long> told) {
        Map<UUID, CallSources> calls = view.ledger(ledger -> CallSources.of(ledger, sessions));
        if (calls.isEmpty()) {
            return Set.of();
        }
        List<CallSources> beyondTheText = view.ledger(ledger -> beyondTheText(calls, ledger));
        List<CommitStories.Family> pushed = pushedFamilies(calls.values().stream()
                .filter(call -> !told.containsAll(call.turns().values()) || beyondTheText.contains(call))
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
            Set<UUID> beyond = new SharedCommits(
                            view.repository(),
                            stories,
                            Stream.concat(families.stream(), pushed.stream()).toList())
                    .exceededBy(beyondTheText, ledger);
            Set<UUID> passing = gate.passingCalls(calls.values(), turns, beyond, Set.of());
            return calls.values().stream()
                    .filter(call -> !Collections.disjoint(told, call.turns().values()))
                    .map(CallSources::key)
                    .filter(passing::contains)
                    .collect(Collectors.toSet());
        });
    }

    /** The calls that read other commits than the text's own. One that a push has sent stays free when its branch is deleted. */
    private List<CallSources> beyondTheText(Map<UUID, CallSources> calls, Ledger ledger) {
        List<CallSources> beyond = new SharedCommits(view.repository(), stories, families)
                .exceededBy(calls.values(), ledger).stream()
                        .map(calls::get)
                        .collect(Collectors.toCollection(ArrayList::new));
        for (ShareState state : beyond.isEmpty() ? List.<ShareState>of() : ShareState.all(view.repository())) {
            Set<Long> sent = state.rows(ShareState.Rows.SENT);
            beyond.removeIf(call -> sent.contains(call.identity()));
        }
        return beyond;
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
