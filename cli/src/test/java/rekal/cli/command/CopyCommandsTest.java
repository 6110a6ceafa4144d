package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** What {@code init}, {@code status} and {@code clean} say and ask about copies. */
class CopyCommandsTest extends WithRemote {
    private static final String PROMPT = "Please write the class in Retry.java";

    private Path copy;

    @BeforeEach
    void writeTheCopy() {
        repository.checkpoint();
        copy = SafeFiles.list(repository.home.resolve(".local/share/rekal/copies"))
                .getFirst();
    }

    /** Deletes the clone in use, and lets the transcripts expire. */
    private void deleteClone() {
        Stream.of(repository.folder, repository.home.resolve(".claude")).forEach(SafeFiles::delete);
        repository.folder = repository.root;
    }

    /** Returns what it said on stderr. */
    private String init(String... options) {
        return repository
                .rekal(Stream.concat(Stream.of("init"), Stream.of(options)).toArray(String[]::new))
                .succeeded()
                .err();
    }

    private List<String> prompts() {
        return repository.rows("SELECT content FROM turns WHERE role = 'human'");
    }

    @Test
    void initSaysWhatItBroughtBackAndWhatWasDamaged() {
        assertThat(repository.rekal("status", "--all", "--json").out()).contains("\"copies\":[]");
        Sandbox.append(copy.resolve("rows.jsonl.gz"), "torn");
        deleteClone();
        cloneInto(repository, "repo");

        assertThat(init()).contains("1 session(s) brought back", "is damaged");
        assertThat(repository.json("status", "--all").get("copies").items())
                .singleElement()
                .matches(gone ->
                        gone.get("damaged").isTrue() && gone.text("repository").equals(repository.folder.toString()));
    }

    @Test
    void initRefusesANewerFormatByName() {
        Path about = copy.resolve("about.json");
        Sandbox.write(about, Sandbox.read(about).replace("\"format\":1", "\"format\":7"));
        deleteClone();
        cloneInto(repository, "repo");

        assertThat(init()).contains("has format 7", "Upgrade rekal");
    }

    @Test
    @Tag("long")
    void aForkOrATemplateIsOnlyNamed() {
        deleteClone();
        cloneInto(repository, "fork");
        repository.git("remote", "rename", "origin", "upstream");
        repository.git("remote", "add", "origin", "https://example.com/me/fork.git");
        String id = copy.getFileName().toString();

        assertThat(init("--yes")).contains("1 session of", "rekal init --restore " + id);
        assertThat(prompts()).isEmpty();
        repository.variables.put("REKAL_TERMINAL", "in err");
        assertThat(repository.answering("n\n", "init").err()).contains("Bring them in now?");
        repository.answering("y\n", "init", "--yes").succeeded();
        assertThat(prompts()).isEmpty();
        repository.answering("y\n", "init").succeeded();
        assertThat(prompts()).containsExactly(PROMPT);
        repository.variables.remove("REKAL_TERMINAL");
        assertThat(init()).doesNotContain("--restore");

        // Another history at the same address.
        repository.folder = repository.newRepository(repository.root.resolve("restarted"));
        repository.git("remote", "add", "origin", remote.toString());
        repository.commit("other");
        assertThat(init()).contains("--restore " + id);
        assertThat(prompts()).isEmpty();
        init("--restore", id);
        assertThat(prompts()).containsExactly(PROMPT);
        assertThat(repository.rekal("init", "--restore", "NONE").exitCode()).isEqualTo(2);
    }

    @Test
    void oneCommandDeletesTheCopyOfACloneThatIsGone() {
        String id = copy.getFileName().toString();
        repository.rekal("clean").succeeded();
        assertThat(repository.rekal("clean", "--copy", id, "--yes").err()).contains("still exists");
        init();
        deleteClone();

        assertThat(repository.rekal("status", "--all").succeeded().out())
                .contains("1 session", "clone anew and run 'rekal init'", "rekal clean --copy " + id);
        assertThat(repository.answering("n\n", "clean", "--copy", id).exitCode())
                .isEqualTo(1);
        assertThat(repository.rekal("clean", "--copy", "..", "--yes").exitCode())
                .isEqualTo(2);
        assertThat(copy).isNotEmptyDirectory();
        repository.rekal("clean", "--copy", id, "--yes").succeeded();
        assertThat(repository.rekal("status", "--all").err()).contains("knows of no repository");
        assertThat(Sandbox.filesIn(copy.getParent().getParent())).isEmpty();
    }
}
