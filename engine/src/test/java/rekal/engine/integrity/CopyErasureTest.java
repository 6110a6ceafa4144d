package rekal.engine.integrity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.engine.ClonesScenario;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** What is forgotten is in no copy in the user's data folder, whichever clone that is of. */
class CopyErasureTest extends ClonesScenario {
    private static final String SECRET = "plumtreewinter";

    /** Has the clone in use write its whole copy again, from its ledger. */
    private void writeAnew() {
        copies().forEach(copy -> SafeFiles.delete(copy.resolve("position.json")));
        repository.checkpoint();
    }

    @Test
    @Tag("long")
    void aSecretLeavesTheCopiesOfOtherRepositoriesEvenIfThisLedgerLacksIt() throws IOException {
        Path first = repository.folder;
        say("Gone, with " + SECRET);
        Path torn = rowsOfTheCopy();
        SafeFiles.delete(repository.store());
        Sandbox.append(torn, "torn " + SECRET);
        Sandbox.write(Path.of(torn + ".new"), SECRET);
        Path live = repository.newRepository(repository.root.resolve("live"));
        repository.folder = live;
        repository.variables.put(
                "XDG_DATA_HOME", repository.home.resolve(".local/share/other").toString());
        init();
        say("Live, with " + SECRET);
        repository.variables.remove("XDG_DATA_HOME");
        repository.folder = repository.newRepository(repository.root.resolve("third"));
        init();

        assertThat(forget(repository, new Unwanted.Secret(SECRET)).rows()).isZero();

        assertThat(Files.readString(torn, ISO_8859_1)).doesNotContain(SECRET);
        Path everyCopy = repository.home.resolve(".local/share");
        assertThat(textIn(everyCopy)).contains("Gone, with", "Live, with").doesNotContain(SECRET);
        repository.folder = live;
        SafeFiles.delete(everyCopy.resolve("other"));
        repository.checkpoint();
        assertThat(textIn(everyCopy)).contains("Live, with").doesNotContain(SECRET);
        repository.folder = first;
        init();
        assertThat(turns()).containsExactly("Gone, with [REDACTED]");
    }

    @Test
    @Tag("long")
    void aSessionATurnAndAPatternLeaveAnotherClonesCopyAndAreNotWrittenBack() {
        Path first = repository.folder;
        ClaudeTranscript whole = next(repository.claude()).human("About walruses");
        ClaudeTranscript partly = next(repository.claude()).human("Harmless").assistant("Ticket ZX-4711");
        next(partly).human("About herons");
        repository.checkpoint();
        titled(partly, "Herons");
        repository.checkpoint();
        cloneTo("second");
        init();
        Path second = repository.folder;
        repository.folder = first;
        next(whole).assistant("Only the first clone knows of narwhals");
        repository.checkpoint();

        repository.folder = second;
        forget(repository, new Unwanted.Session(whole.id, null));
        forget(repository, new Unwanted.Session(partly.id, 2));
        repository.git("config", "rekal.redact", "ZX-\\d+");
        forget(repository, new Unwanted.Patterns());

        String[] forgotten = {"walruses", "narwhals", "herons", "Herons", "ZX-4711"};
        assertThat(textIn(data())).contains("Harmless").doesNotContain(forgotten);
        repository.folder = first;
        writeAnew();
        assertThat(textIn(data())).contains("Harmless").doesNotContain(forgotten);

        SafeFiles.delete(first);
        SafeFiles.delete(second);
        cloneTo("repo");
        init();
        assertThat(repository.everythingStored()).contains("Harmless").doesNotContain(forgotten);
        assertValid(repository);
    }
}
