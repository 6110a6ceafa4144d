package rekal.engine.resume;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.text.RecordTag;
import rekal.capture.text.Shell;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.engine.show.Conversation;
import rekal.engine.show.ConversationReader;
import rekal.search.digest.TurnRange;
import rekal.search.quote.Shortener;

/** Works out how to go on with a session: by its agent's own command, or else with a brief. */
public record Resumer(ReadView view) {
    private static final int DIGEST_TOKENS = 1200;
    private static final int MOST_FILES = 12;
    private static final int LAST_TURN_LENGTH = 1000;

    /** With no {@code turn} it goes on from the end. Empty when no session has that name. */
    public Optional<Handover> resume(String name, @Nullable Integer turn, boolean briefOnly) {
        return new ConversationReader(view).whole(name).map(conversation -> {
            StoredSession session = conversation.session();
            int last = ConversationReader.lastTurn(session);
            int from = requireNonNullElse(turn, last);
            ConversationReader.requireTurn(session, from);
            Optional<String> command = briefOnly || from < last ? Optional.empty() : command(session);
            return new Handover(
                    session.id(), command.orElse(null), command.isEmpty() ? brief(conversation, from) : null);
        });
    }

    private Optional<String> command(StoredSession session) {
        Optional<Agent> agent = Agents.named(session.source());
        // The id comes from a transcript and the command goes to a shell, so only a plain id is put into one.
        if (agent.isEmpty() || !session.nativeId().matches("\\w[\\w.-]*")) {
            return Optional.empty();
        }
        Set<String> files = Set.copyOf(
                view.ledger(ledger -> FileState.pathsOf(ledger, session.source() + "/" + session.nativeId())));
        for (Survey.Origin origin : Survey.of(view.repository(), Agents.ALL)
                .originsOf(session.nativeId(), files)
                .toList()) {
            Optional<String> command = agent.get().resumeCommand(origin.transcript(), session.nativeId());
            if (command.isPresent()) {
                return startedIn(origin.folder(), command.get());
            }
        }
        return Optional.empty();
    }

    /** Empty if the folder is gone. */
    private Optional<String> startedIn(String folder, String command) {
        if (folder.isEmpty()
                || Path.of(folder).equals(view.repository().environment().folder())) {
            return Optional.of(command);
        }
        return Files.isDirectory(Path.of(folder))
                ? Optional.of("cd " + Shell.quoted(folder) + " && " + command)
                : Optional.empty();
    }

    private String brief(Conversation conversation, int turn) {
        StoredSession session = conversation.session();
        List<StoredTurn> turns = conversation.labelledTurns().stream()
                .filter(each -> each.index() <= turn)
                .toList();
        StringBuilder record = new StringBuilder(new Digests(view)
                        .of(TurnRange.of(session, turns), DIGEST_TOKENS)
                        .text())
                .append(filesChanged(session, turn))
                .append("\nWhere it stood");
        Stream.of(true, false)
                .flatMap(human -> turns.reversed().stream()
                        .filter(each ->
                                (each.role() == Role.HUMAN) == human && (!each.abandoned() || each.index() == turn))
                        .limit(1))
                .sorted(Comparator.comparingInt(StoredTurn::index))
                .forEach(each -> record.append("\n[" + each.index() + "] "
                        + each.role().label() + ": " + Shortener.of(each.content(), LAST_TURN_LENGTH)));
        return "Take over the work in this record, of a session with " + session.source()
                + (session.branch() == null ? "" : " on branch " + session.branch()) + " up to turn " + turn
                + ". The files may have changed since, so check them first, then say what is left to do. 'rekal show "
                + session.shortId() + " --turn N' prints any turn.\n\n"
                + RecordTag.around(record.toString());
    }

    private String filesChanged(StoredSession session, int turn) {
        List<String> files = turn >= ConversationReader.lastTurn(session)
                ? session.files()
                : view.ledger(ledger -> new Sessions(ledger).filesEdited(session.id(), 0, turn));
        if (files.isEmpty()) {
            return "";
        }
        String more = files.size() > MOST_FILES ? " and " + (files.size() - MOST_FILES) + " more" : "";
        // Files outside the repository, such as an agent's notes, come last.
        return files.stream()
                .sorted(Comparator.comparing(file -> file.startsWith("~") || file.startsWith("/")))
                .limit(MOST_FILES)
                .collect(Collectors.joining(", ", "\nFiles changed: ", more + "\n"));
    }
}
