package rekal.engine.notes;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NoteCorrection;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.capture.text.Terminal;
import rekal.engine.checkpoint.Journal;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.IndexUpdater;
import rekal.engine.share.ShareRequests;

/** Drops or rewords a note for a person. A note is named by its id, or by a start that no other id has. */
public record NoteCorrector(Repository repository) {
    public NoteCorrection drop(String id) {
        return correct(id, null);
    }

    /** The text is stored redacted, and as one line. */
    public NoteCorrection reword(String id, String text) {
        Redactor redactor = Redactor.of(repository);
        // One secret shows only while it has its line breaks, and another only once they are gone.
        String line = redactor.redact(Titles.oneLine(Terminal.safe(redactor.redact(text))));
        if (line.isBlank()) {
            throw new RekalException("the new text is empty. --drop takes a note away.");
        }
        if (line.length() > ReplyCheck.LONGEST_TEXT) {
            throw new RekalException(
                    "a note has at most " + ReplyCheck.LONGEST_TEXT + " characters. Give a shorter text.");
        }
        return correct(id, line);
    }

    private NoteCorrection correct(String id, @Nullable String text) {
        if (id.isBlank()) {
            throw new RekalException("give a note's id. 'rekal notes' lists them.");
        }
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            NoteCorrection correction;
            try (Ledger ledger = Ledger.forWriting(store)) {
                correction = only(NoteCorrection.of(ledger, id.toLowerCase(Locale.ROOT), text), id);
                Instant now = Instant.now();
                Batch batch = new Batch();
                correction.addTo(batch, now);
                batch.commit(ledger, "notes", now);
                new ChainHead(repository).advance(ledger);
            }
            new CopyWriter(repository).catchUp().ifPresent(new Journal(store)::log);
            IndexUpdater.catchUp(repository, Progress.NONE);
            ShareRequests.askForAPush(repository);
            return correction;
        }
    }

    private static NoteCorrection only(List<NoteCorrection> found, String id) {
        if (found.isEmpty()) {
            throw new RekalException("no note has the id '" + id + "'. 'rekal notes' lists them.");
        }
        if (found.size() > 1) {
            throw new RekalException(
                    "the ids of " + found.size() + " notes start with '" + id + "'. Give more of the id.");
        }
        return found.getFirst();
    }
}
