package rekal.engine.recall;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Shell;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.store.Store;
import rekal.capture.text.RecordTag;
import rekal.search.why.Gist;

/**
 * How to go on with a session. One of the two is null.
 *
 * @param command the agent's own, for a shell
 * @param brief a text that any agent can start from
 */
public record Handover(
        String sessionId,
        @Nullable String command,
        @Nullable String brief) {
    private static final int DIGEST_TOKENS = 1200;
    private static final int LAST_TURN_LENGTH = 1000;

    /** {@code conversation} is whole. With no {@code turn} it goes on from the end. */
    public static Handover of(
            Repository repository, Conversation conversation, @Nullable Integer turn, boolean briefOnly) {
        StoredSession session = conversation.session();
        int last = Conversation.lastTurn(session);
        if (turn != null) {
            Conversation.requireTurn(session, turn);
        }
        String command = !briefOnly && (turn == null || turn == last)
                ? command(repository, session).orElse(null)
                : null;
        return new Handover(
                session.id(),
                command,
                command == null ? brief(repository, conversation, requireNonNullElse(turn, last)) : null);
    }

    private static Optional<String> command(Repository repository, StoredSession session) {
        // An id comes from a file, and the command goes to a shell.
        if (!session.nativeId().matches("\\w[\\w.-]*")) {
            return Optional.empty();
        }
        Set<String> files = Set.copyOf(Ledger.read(
                Store.of(repository),
                ledger -> ledger.select(
                        "SELECT file_path FROM checkpoint_state WHERE family = ?",
                        row -> row.text(1),
                        session.source() + "/" + session.nativeId())));
        return Survey.of(repository)
                .resumption(session.nativeId(), files)
                .map(found -> found.folder().isEmpty()
                                || Path.of(found.folder())
                                        .equals(repository.environment().folder())
                        ? found.command()
                        : Files.isDirectory(Path.of(found.folder()))
                                ? "cd " + Shell.quoted(found.folder()) + " && " + found.command()
                                : null);
    }

    private static String brief(Repository repository, Conversation conversation, int turn) {
        StoredSession session = conversation.session();
        List<StoredTurn> turns = conversation.turns().stream()
                .filter(each -> each.index() <= turn)
                .toList();
        StringBuilder record = new StringBuilder(DigestScope.of(repository, session, turns, DIGEST_TOKENS)
                        .text())
                .append("\nWhere it stood");
        Stream.of(true, false)
                .flatMap(human -> turns.reversed().stream()
                        .filter(each ->
                                (each.role() == Role.HUMAN) == human && (!each.abandoned() || each.index() == turn))
                        .limit(1))
                .sorted(Comparator.comparingInt(StoredTurn::index))
                .forEach(each -> record.append("\n[" + each.index() + "] "
                        + each.role().label() + ": " + Gist.of(each.content(), Set.of(), LAST_TURN_LENGTH)));
        return "Take over the work in this record, of a session with " + session.source()
                + (session.branch() == null ? "" : " on branch " + session.branch()) + " up to turn " + turn
                + ". The files may have changed since, so check them first, then say what is left to do. 'rekal show "
                + session.shortId() + " --turn N' prints any turn.\n\n"
                + RecordTag.around(record.toString());
    }
}
