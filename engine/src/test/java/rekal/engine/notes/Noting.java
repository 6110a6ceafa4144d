package rekal.engine.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.UUID;
import rekal.engine.EngineRepository;
import rekal.testkit.NoteReplies;

/** Puts a test's notes into a repository, by way of the real prompts and checks. */
public final class Noting {
    private Noting() {}

    public static void write(EngineRepository repository, NoteReplies.Note... notes) {
        repository.checkpoint();
        Path folder = repository.folder.resolveSibling("prompts-" + UUID.randomUUID());
        repository.read(view -> new PromptFolder(view, folder).write(NoteScope.ALL));
        NoteReplies.of(notes).answerAll(folder);
        PromptFolder.Taken taken = repository.read(view -> new PromptFolder(view, folder).read(NoteScope.ALL));
        assertThat(taken.dropped()).isEmpty();
    }
}
