package rekal.engine.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.ingest.Imported;
import rekal.capture.reader.ImportBytes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class BundleTest extends TeamScenario {
    /** The lines of its packs, read from the file that it writes. Empty if it has no session. */
    static String textOf(Bundle bundle, Path folder) {
        if (bundle.outgoing().sessions().isEmpty()) {
            return "";
        }
        Path file = folder.resolve("read.bundle");
        bundle.write(file);
        return Sandbox.unchecked(() -> {
            byte[] packs = Files.readString(file, ISO_8859_1).split("\n", 2)[1].getBytes(ISO_8859_1);
            return new String(
                    ImportBytes.unpacked(new ByteArrayInputStream(packs)).readAllBytes(), UTF_8);
        });
    }

    private String text(@Nullable String commits, String... sessions) {
        return textOf(repository.read(view -> Bundle.of(view, List.of(sessions), commits)), directory);
    }

    private Path written() {
        Path file = directory.resolve("talk.bundle");
        repository.read(view -> Bundle.of(view, List.of(), null)).write(file);
        return file;
    }

    @Test
    void commitsCountAsPushedIfTheRemoteWasSeenToHaveThemOrTheyAreNamed() {
        ClaudeTranscript session = repository.claude();
        work(session, "seen");
        repository.git("push", "--quiet");
        work(session, "local");
        next(session).human("What have we learnt?").assistant("That queues keep order.");
        SafeFiles.delete(remote);

        assertThat(text(null)).contains("the seen class").doesNotContain("the local class", "queues");
        assertThat(text("origin/main..HEAD")).contains("the local class").doesNotContain("the seen class", "queues");
        assertThat(text(null, session.id)).contains("the seen class", "queues").doesNotContain("the local class");
        repository.git("remote", "remove", "origin");
        assertThat(text(null)).isEmpty();
        assertThat(text("HEAD")).contains("the local class").doesNotContain("the seen class");
        assertThat(Store.of(repository.open()).shares()).doesNotExist();
    }

    @Test
    @Tag("long")
    void itIsImportedOnceAsATeammatesAndNotPassedOn() {
        ClaudeTranscript session = repository.claude();
        work(session, "bundled");
        repository.git("push", "--quiet");
        EngineRepository author = repository;
        EngineRepository home = cloneFor("home", "other@example.com");

        assertThat(importFile(home, written())).isEqualTo(new Imported("rekal-bundle", 1, 2, 0));
        assertThat(importFile(home, written())).isEqualTo(new Imported("rekal-bundle", 0, 0, 0));
        new CopyingWriter(author).writeAll();
        assertThat(importFile(home, written())).isEqualTo(new Imported("rekal-bundle", 1, 0, 0));
        assertThat(home.everythingStored()).contains("noted The bundled class");
        assertThat(home.rows("SELECT count(shared_by) FROM sessions")).containsExactly("1");
        assertThat(push(home).sessions()).isEmpty();

        assertThat(push(author).turns()).as("the file is no push").isEqualTo(2);
        assertThat(synced(home)).hasSize(2);
        forget(home, new Unwanted.Session(session.id, 1));
        importFile(home, written());
        assertThat(home.everythingStored()).doesNotContain("class is written");
        assertValid(home);
        repository = home;
        assertThat(why("bundled.java:2")).containsExactly(session.id);
    }

    @Test
    @Tag("long")
    void itLeavesOutWhatAnotherCloneHasSharedAndTakenBack() {
        work(repository.claude(), "plumtreewinter");
        repository.git("push", "--quiet");
        EngineRepository author = repository;
        EngineRepository other = cloneFor("other", "me@example.com");
        importText(other, backup(author));
        push(author);
        forget(author, new Unwanted.Secret("plumtreewinter"));
        repository = other;
        work(other.claude(), "harmless");
        assertThat(text("HEAD~2..HEAD")).as("it has not seen the packs").contains("plumtreewinter");

        sync(other);

        assertThat(other.everythingStored()).contains("plumtreewinter");
        assertThat(text("HEAD~2..HEAD")).contains("harmless").doesNotContain("plumtreewinter");
    }

    @Test
    @Tag("long")
    void aFileThatIsNotWholeAddsNothing() throws Exception {
        work(repository.claude(), "bundled");
        repository.git("push", "--quiet");
        Path file = written();
        String good = Files.readString(file, ISO_8859_1);
        String pack = good.split("\n", 2)[1];
        String sizes = "[" + pack.length() + "]";
        EngineRepository home = another("home");
        Map<String, String> reasons = Map.ofEntries(
                Map.entry(good.substring(0, good.length() - 1), "pack 1: it is cut short"),
                Map.entry(good.substring(0, 40), "its first line has no end"),
                Map.entry(good + "\n", "it goes on after its last pack"),
                Map.entry(good.substring(0, good.length() - 9) + "damaged!!", "pack 1: it is damaged"),
                Map.entry(good.replace("\"format\":1", "\"format\":2"), "Upgrade rekal"),
                Map.entry(good.replace("\"clone_id\":\"", "\"clone_id\":\"X"), "pack 1: it is off its chain"),
                Map.entry(good.replace("\"clone_id\":\"", "\"clone_id\":\"../"), "its first line is damaged"),
                Map.entry(good.replace(sizes, "[]"), "its first line is damaged"),
                Map.entry(good.replace(sizes, "[-1]"), "pack 1: it is cut short"),
                Map.entry(good.replace(sizes, "[99999999999]"), "larger than the limit"),
                Map.entry(
                        good.replace(sizes, "[" + pack.length() + "," + pack.length() + "]") + pack,
                        "pack 2: it is off its chain"));

        for (Map.Entry<String, String> damaged : reasons.entrySet()) {
            Files.writeString(file, damaged.getKey(), ISO_8859_1);
            assertThatThrownBy(() -> importFile(home, file)).hasMessageContaining(damaged.getValue());
        }
        assertThat(home.rows("SELECT count(*) FROM sessions")).containsExactly("0");
    }
}
