package rekal.engine;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.RecordCodec;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.IndexUpdater;
import rekal.testkit.ClaudeTranscript;

/** A team whose sessions get notes from a {@link CopyingWriter}. */
public abstract class NoteScenario extends TeamScenario {
    protected String writeNotes() {
        return new CopyingWriter(repository).writeAll();
    }

    protected static List<String> notes(EngineRepository clone) {
        return clone.rows("SELECT text FROM notes ORDER BY text");
    }

    /** A new session replaces what {@link #work} wrote for a word. Its writer sees the notes on that. */
    protected String rework(String word) {
        ClaudeTranscript session = next(repository.claude()).human("Turn the class into a record");
        writes(session, word + ".java", "record RecordInPlaceOfTheClass(int componentOfTheRecord) {}\n");
        next(session).assistant("The class is a record now.");
        String commit = commit("Use a record");
        repository.checkpoint();
        return commit;
    }

    protected void pushCodeAndTurns() {
        repository.git("push", "--quiet");
        push(repository);
    }

    /** Rewords the note that has some words; with no text, drops it. */
    protected void correct(String words, @Nullable String text) {
        String[] note = repository
                .texts("SELECT session_id, record_key FROM notes WHERE contains(text, '" + words + "')")
                .getFirst()
                .split("\\|");
        Batch batch = new Batch();
        batch.add(RecordCodec.read(JsonText.parse(JsonText.write(Json.object(
                "table", "note_corrections", "session_id", note[0], "record_key", UUID.randomUUID(), "note_key", note[1], "ts", Instant.now(), "content", text)))));
        Store store = Store.of(repository.open());
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            try (Ledger ledger = Ledger.forWriting(store)) {
                batch.commit(ledger, "notes", Instant.now());
                new ChainHead(repository.open()).advance(ledger);
            }
            new CopyWriter(repository.open()).catchUp();
            IndexUpdater.catchUp(repository.open(), Progress.NONE);
        }
    }
}
