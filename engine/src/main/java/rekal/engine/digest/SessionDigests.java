package rekal.engine.digest;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.store.Store;
import rekal.engine.index.StoreCaches;
import rekal.engine.show.ConversationReader;
import rekal.engine.why.Explainer;
import rekal.index.link.Footprint;
import rekal.search.digest.Digest;
import rekal.search.digest.Digester;
import rekal.search.why.Explanation;

/** Chooses the turns and files that a digest stands for, and has them compressed. */
@API(status = INTERNAL)
public record SessionDigests(Repository repository) {

    /** Of a session, or of the turns that led to a commit. Empty when there is no such session. */
    public Optional<Digest> of(String target, @Nullable Integer budget, StoreCaches caches, Progress progress) {
        ConversationReader reader = new ConversationReader(repository);
        Optional<String> commit = new Revisions(repository).commitRatherThanSession(target);
        if (commit.isEmpty()) {
            return reader.whole(target).map(found -> of(found.session(), found.turns(), budget));
        }
        return new Explainer(repository, caches)
                .explain(commit.get(), 1, progress).sessions().stream()
                        .findFirst()
                        .flatMap(source -> reader.whole(source.session().id())
                                .map(found -> of(found.session(), leadingTo(source, found.turns()), budget)));
    }

    /** Of some consecutive turns of a session, with the files that were edited among them. */
    public Digest of(StoredSession session, List<StoredTurn> turns, @Nullable Integer budget) {
        List<String> files = turns.isEmpty() || turns.size() == session.turnCount()
                ? session.files()
                : Ledger.read(
                        Store.of(repository),
                        ledger -> new Sessions(ledger)
                                .filesEdited(
                                        session.id(),
                                        turns.getFirst().index(),
                                        turns.getLast().index()));
        return Digester.of(session, turns, files, budget);
    }

    /** The turns that led to a commit: from the request after the session's previous commit, to the end of the exchange that made this one. */
    private static List<StoredTurn> leadingTo(Explanation.Source source, List<StoredTurn> turns) {
        List<Footprint.Made> commits = source.footprint().commits();
        Instant edited =
                requireNonNullElse(source.place().time(), source.session().endedAt());
        Instant made = commits.stream()
                .filter(commit -> source.commits().contains(commit.sha()))
                .map(Footprint.Made::time)
                .max(Comparator.naturalOrder())
                .orElse(edited);
        Instant previous = commits.stream()
                .filter(commit -> !source.commits().contains(commit.sha()))
                .map(Footprint.Made::time)
                .filter(edited::isAfter)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        int edit = source.place().sessionId().equals(source.session().id())
                ? source.place().turn()
                : (int) turns.stream().takeWhile(turn -> !isAfter(turn, edited)).count() - 1;
        List<StoredTurn> prompts = turns.stream()
                .filter(turn -> turn.role() == Role.HUMAN || turn.role() == Role.PLAN)
                .toList();
        List<StoredTurn> before =
                prompts.stream().filter(turn -> turn.index() <= edit).toList();
        int from = before.stream()
                .filter(turn -> turn.time() == null || isAfter(turn, previous))
                .findFirst()
                .or(() -> before.reversed().stream().findFirst())
                .map(StoredTurn::index)
                .orElse(0);
        int to = prompts.stream()
                .filter(turn -> turn.index() > edit && isAfter(turn, made))
                .findFirst()
                .map(StoredTurn::index)
                .orElse(Integer.MAX_VALUE);
        return turns.stream()
                .filter(turn -> turn.index() >= from && turn.index() < to)
                .toList();
    }

    private static boolean isAfter(StoredTurn turn, Instant moment) {
        return turn.time() != null && turn.time().isAfter(moment);
    }
}
