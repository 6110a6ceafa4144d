package rekal.engine.hook;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.agents.hooks.HookEvent;
import rekal.capture.git.History;
import rekal.capture.git.Settings;
import rekal.capture.ledger.StoredSession;
import rekal.capture.reader.KeptOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.ToolUse;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.index.lucene.Facet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.RecallIndex;
import rekal.search.Provenance;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.recall.ErrorRecall;
import rekal.search.recall.LineRecall;
import rekal.search.recall.Reminder;
import rekal.search.recall.SessionRecall;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;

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

    /** Silent if the reason is about code that is gone. */
    Optional<Reminder> ofEdits(List<ToolUse> edits) {
        return reasonFor(edits).filter(reason -> !standingOf(reason).isDead());
    }

    /** It is asked last, so a hook that has nothing to say reads no links. */
    private Standing standingOf(Reminder reminder) {
        if (reminder.quote().isEmpty() && reminder.note().isEmpty()) {
            return Standing.UNKNOWN;
        }
        Provenance provenance = view.linksIfReady();
        return view.index((snapshot, _) -> {
            StandingLookup standings = provenance.standingIn(snapshot);
            return reminder.note().isPresent()
                    ? standings.of(reminder.note().get(), view.splitter())
                    : standings.of(reminder.quote().orElseThrow(), Claim.DESIGN);
        });
    }

    private Optional<Reminder> reasonFor(List<ToolUse> edits) {
        return among((snapshot, allowed) -> {
            for (ToolUse edit : edits) {
                Optional<String> path = Optional.ofNullable(edit.path()).flatMap(this::fromRoot);
                Optional<Reminder> reminder = path.isEmpty()
                        ? Optional.empty()
                        : new LineRecall(snapshot, view.splitter(), allowed)
                                .of(path.get(), edit.written(), () -> textOf(path.get()));
                if (reminder.isPresent()) {
                    return reminder;
                }
            }
            return Optional.empty();
        });
    }

    /** Empty if the file is gone, huge or no text. */
    private String textOf(String path) {
        Path file = view.repository().root().resolve(path);
        try {
            return Files.isRegularFile(file) && Files.size(file) <= History.MAX_FILE_BYTES
                    ? Files.readString(file)
                    : "";
        } catch (IOException _) {
            return "";
        }
    }

    private Optional<String> fromRoot(String path) {
        Path file = view.repository().environment().resolve(path).normalize();
        return Optional.of(file)
                .filter(_ -> file.startsWith(view.repository().root()))
                .map(inside -> view.repository().root().relativize(inside).toString());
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
        Settings settings = view.repository().settings();
        return view.index((snapshot, _) -> {
            RecallIndex index = new RecallIndex(snapshot);
            Set<Integer> itself = index.named(session);
            Set<Integer> others = new HashSet<>();
            if (settings.recall() == Settings.Recall.OWN) {
                others.addAll(index.synced());
                FixedBitSet byOthers = snapshot.sessionsWith(
                        Facet.AUTHOR,
                        author -> !author.equalsIgnoreCase(settings.email().orElse(author)));
                IntStream.range(0, byOthers.length()).filter(byOthers::get).forEach(others::add);
            }
            return lookup.in(
                    snapshot,
                    number -> !itself.contains(snapshot.families().root(number))
                            && !itself.contains(number)
                            && !others.contains(number));
        });
    }
}
