package rekal.engine.hook;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import rekal.agents.hooks.HookEvent;
import rekal.capture.git.Settings;
import rekal.capture.ledger.StoredSession;
import rekal.capture.reader.KeptOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.ToolUse;
import rekal.engine.check.Checks;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.RecallIndex;
import rekal.search.Provenance;
import rekal.search.check.Audience;
import rekal.search.check.Authors;
import rekal.search.check.ChangeAnalysis;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.recall.EditRecall;
import rekal.search.recall.ErrorRecall;
import rekal.search.recall.Reminder;
import rekal.search.recall.SessionRecall;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/**
 * Looks up what to tell one session of an agent.
 *
 * @param session the agent's own id for it
 */
record ReminderLookup(ReadView view, String session) {
    private interface Lookup<T> {
        Optional<T> in(IndexSnapshot snapshot, IntPredicate allowed) throws IOException;
    }

    Optional<Reminder> ofFailure(HookEvent.Failed failure) {
        List<String> lines = KeptOutput.of(failure.command(), failure.output(), Redactor.of(view.repository())::redact)
                .diagnostics();
        return lines.isEmpty()
                ? Optional.empty()
                : among((snapshot, allowed) -> new ErrorRecall(snapshot, view.splitter(), allowed).of(lines))
                        .map(fix -> fix.marked(standingOf(fix)));
    }

    /**
     * The best finding. A decision that the session is knowingly reversing is none.
     *
     * @param made whether the files have the edits already
     */
    Optional<Reminder> ofEdits(List<ToolUse> edits, boolean made) {
        ChangeAnalysis change = new EditedFiles(view.repository(), made).changeOf(edits);
        return new Checks(view)
                        .ofEdit(
                                change,
                                snapshot -> new Checks.Parties(
                                        Authors.of(new RecallIndex(snapshot).named(session), change.paths()),
                                        new Audience(allowedIn(snapshot), _ -> true, _ -> true)))
                        .stream()
                        .filter(finding -> finding.reversal() == null)
                        .findFirst()
                        .map(EditRecall::of);
    }

    /** It is asked last, so a hook that has nothing to say reads no links. */
    private Standing standingOf(Reminder reminder) {
        if (reminder.quote().isEmpty()) {
            return Standing.UNKNOWN;
        }
        Provenance provenance = view.linksIfReady();
        return view.index((snapshot, _) ->
                provenance.standingIn(snapshot).of(reminder.quote().orElseThrow(), Claim.DESIGN));
    }

    /** The session's own digest, in at most so many tokens. */
    Optional<Reminder> ofItself(int tokens) {
        return view.index((snapshot, _) -> {
                    Set<Integer> numbers = new RecallIndex(snapshot).named(session);
                    numbers.removeAll(new RecallIndex(snapshot).synced());
                    return numbers.isEmpty()
                            ? Optional.<StoredSession>empty()
                            : Optional.of(snapshot.session(numbers.iterator().next()));
                })
                .flatMap(own -> SessionRecall.afterCompaction(own, digestOf(own, tokens)));
    }

    Optional<Reminder> ofTheBranch() {
        return among(new UnfinishedWork(view.repository())::in)
                .flatMap(last -> SessionRecall.unfinished(last, digestOf(last, null)));
    }

    private DigestPage digestOf(StoredSession whole, @Nullable Integer tokens) {
        return new Digests(view).of(DigestRequest.of(whole.id(), tokens));
    }

    /** Among the sessions that {@code rekal.recall} allows, other than this one. */
    private <T> Optional<T> among(Lookup<T> lookup) {
        return view.index((snapshot, _) -> {
            Set<Integer> itself = new RecallIndex(snapshot).named(session);
            IntPredicate isAnother =
                    number -> !itself.contains(snapshot.families().root(number)) && !itself.contains(number);
            return lookup.in(snapshot, isAnother.and(allowedIn(snapshot)));
        });
    }

    /** Accepts the sessions that {@code rekal.recall} allows. */
    private IntPredicate allowedIn(IndexSnapshot snapshot) throws IOException {
        Settings settings = view.repository().settings();
        Set<Integer> barred = settings.recall() == Settings.Recall.OWN ? TeamSessions.in(snapshot, settings) : Set.of();
        return number -> !barred.contains(number);
    }
}
