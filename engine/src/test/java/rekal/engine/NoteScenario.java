package rekal.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.notes.NoteCorrector;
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
        String id = repository
                .texts("SELECT id FROM notes WHERE contains(text, '" + words + "')")
                .getFirst();
        NoteCorrector corrector = new NoteCorrector(repository.open());
        if (text == null) {
            corrector.drop(id);
        } else {
            corrector.reword(id, text);
        }
    }
}
