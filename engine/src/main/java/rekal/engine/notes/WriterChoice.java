package rekal.engine.notes;

import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.StoredSession;

/** Decides where a conversation may be sent. */
public record WriterChoice(Repository repository) {
    /** Throws a {@link RekalException} that says why, if it may go nowhere. It sends nothing. */
    public Writer of(StoredSession session) {
        return WriterCommand.of(repository);
    }
}
