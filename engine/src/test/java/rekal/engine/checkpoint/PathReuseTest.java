package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.store.SafeFiles;
import rekal.engine.EngineRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** A path's sessions are the repository's only for the time in which it was there. */
class PathReuseTest {
    private static final String CODE = "final class RetryWithBackoff {}\n";

    private EngineRepository repository;

    /** Not a prepared copy, whose folders are younger than its store says. */
    @BeforeEach
    void initialize(@TempDir Path directory) {
        repository = EngineRepository.initialized(directory);
        repository.commitText("Retry.java", CODE);
    }

    /** File times are coarser than the clock, so steps whose order matters are kept apart. */
    private static void tick() {
        Sandbox.unchecked(() -> {
            Thread.sleep(20);
            return true;
        });
    }

    private ClaudeTranscript says(Path folder, String text) {
        tick();
        ClaudeTranscript session = repository.claude(folder).human(text);
        tick();
        return session;
    }

    private static ClaudeTranscript now(ClaudeTranscript session) {
        tick();
        session.time = Instant.now();
        tick();
        return session;
    }

    private Path worktree(String name) {
        Path path = repository.root.resolve(name);
        repository.git("worktree", "add", "--quiet", "--detach", path.toString());
        return path;
    }

    private void remove(Path worktree) {
        repository.git("worktree", "remove", "--force", worktree.toString());
    }

    private void move(Path to) {
        repository.folder = Sandbox.unchecked(() -> Files.move(repository.folder, to));
    }

    private void cloneTo(Path from, Path to) {
        repository.folder = repository.root;
        repository.git("clone", "--quiet", from.toString(), to.toString());
        repository.folder = to;
        repository.init();
    }

    @Test
    @Tag("long")
    void aWorktreesPathCountsOnlyWhileItWasOne() {
        for (String successor : new String[] {"repository", "plain", "gone", "unpruned", "again", "older"}) {
            Path older = repository.newRepository(repository.root.resolve("made-before-" + successor));
            Path path = worktree(successor);
            says(path, "ours " + successor);
            if (successor.equals("unpruned")) {
                SafeFiles.delete(path);
            } else {
                remove(path);
            }
            tick();
            switch (successor) {
                case "plain" -> SafeFiles.createFolder(path);
                case "older" -> Sandbox.unchecked(() -> Files.move(older, path));
                default -> repository.newRepository(path);
            }
            says(path, "theirs " + successor).edit(path.resolve("Retry.java"), "theirs");
            if (successor.equals("gone") || successor.equals("again")) {
                SafeFiles.delete(path);
            }
        }
        says(worktree("again"), "ours once more");
        says(repository.root.resolve("new"), "theirs before");
        says(worktree("new"), "ours new");

        assertThat(repository.capturedTurns()).hasSize(8).allMatch(turn -> turn.startsWith("human|ours"));

        repository.git("config", "rekal.paths", repository.root.resolve("plain").toString());
        assertThat(repository.capturedTurns()).hasSize(9).contains("human|theirs plain");
    }

    @Test
    void aSessionThatGoesOnInTheSuccessorIsCutThereUnlessItFollowsTheRepository() {
        Path path = worktree("tree");
        ClaudeTranscript resumed = now(repository.claude(path)).human("ours");
        ClaudeTranscript following = now(repository.claude(path)).human("follows");
        tick();
        remove(path);
        repository.newRepository(path);
        now(resumed).human("theirs");
        now(following)
                .human("in the main one")
                .edit(repository.folder.resolve("a.txt"), "a")
                .edit(path.resolve("b.txt"), "b");

        assertThat(repository.capturedTurns()).containsExactly("human|ours", "human|follows", "human|in the main one");
        assertThat(repository.rows("SELECT path FROM tool_calls")).containsExactlyInAnyOrder("a.txt", path + "/b.txt");
    }

    @Test
    void aMovedRepositoryKeepsItsSessionsButNotItsSuccessors() {
        repository.captureQueued();
        Path old = repository.folder;
        repository.claude().human("old place");
        move(repository.root.resolve("moved"));
        repository.claude().human("new place");
        tick();
        repository.newRepository(old);
        tick();
        repository.claude(old).human("another repository");

        String sha = repository.commit("a.txt");

        assertThat(repository.capturedAt(sha)).hasSize(2);
        assertThat(repository.capturedTurns()).containsExactly("human|old place", "human|new place");
    }

    @Test
    void aMovedRepositoryGetsNeitherItsSuccessorsSessionsNorItsPredecessors() {
        Path old = repository.folder;
        Path next = repository.root.resolve("next");
        says(next, "predecessor").edit(next.resolve("Other.java"), "class Other {}");
        says(old, "old place");
        move(next);
        says(next, "new place");
        SafeFiles.createFolder(old);
        says(old, "successor");
        SafeFiles.delete(old);

        assertThat(repository.capturedTurns()).containsExactly("human|old place", "human|new place");
    }

    @Test
    void norWhenItsQueuedCommitIsCapturedOnlyAfterSeveralOthersHaveBeenThere() {
        Path old = repository.folder;
        says(old, "ours");
        repository.commit("a.txt");
        Path aside = repository.root.resolve("aside");
        move(aside);
        repository.folder = repository.newRepository(old);
        says(old, "second");
        SafeFiles.delete(old);
        repository.newRepository(old);
        says(old, "third");
        repository.init();
        assertThat(repository.capturedTurns()).containsExactly("human|third");

        repository.folder = aside;
        assertThat(repository.rows("SELECT content FROM turns")).containsExactly("ours");
    }

    @Test
    void aCopyAndItsOriginalGoTheirOwnWays() {
        Path original = repository.folder;
        Path tree = worktree("tree");
        ClaudeTranscript running = says(original, "before");
        repository.checkpoint();
        Path copy = repository.root.resolve("copy");
        repository.run("cp", "-a", original.toString(), copy.toString()).succeeded();
        says(original, "original");
        says(tree, "its worktree");
        running.human("goes on");
        says(copy, "copy");

        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder("human|before", "human|goes on", "human|original", "human|its worktree");
        repository.folder = copy;
        assertThat(repository.capturedTurns()).containsExactly("human|before", "human|copy");
    }

    @Test
    @Tag("long")
    void aCloneGetsAnEarlierClonesSessionsButNotAnotherProjects() {
        // Or each clone would get the others' sessions from their copies.
        repository.git("config", "--global", "rekal.copy", "false");
        Path origin = repository.folder;
        Path path = repository.root.resolve("place");
        says(path, "theirs").edit(path.resolve("a.py"), "a").edit(path.resolve("b.py"), "b");
        says(path, "theirs too").edit(path.resolve("c.py"), "c");
        says(path, "asks first");
        says(path, "writes").edit(path.resolve("Retry.java"), CODE);
        says(path, "never committed").edit(path.resolve("Draft.java"), "class OnlyADraft {}");
        cloneTo(origin, path);
        assertThat(repository.capturedTurns())
                .containsExactly("human|asks first", "human|writes", "human|never committed");

        // Where rekal has run, the first commit tells without any edit.
        Path other = repository.root.resolve("other");
        cloneTo(origin, other);
        says(other, "only a draft").edit(other.resolve("Draft.java"), "class OnlyADraft {}");
        SafeFiles.delete(other);
        cloneTo(origin, other);
        assertThat(repository.capturedTurns()).containsExactly("human|only a draft");

        says(other, "only talk");
        SafeFiles.delete(other);
        repository.newRepository(other);
        repository.init();
        assertThat(repository.capturedTurns()).isEmpty();
    }

    @Test
    @Tag("long")
    void aFewUnknownFilesAreNoOtherProjectAndAGuessIsTold() {
        repository.git("config", "--global", "rekal.copy", "false");
        Path origin = repository.folder;
        Path path = repository.root.resolve("place");
        says(path, "design");
        says(path, "refactored since").edit(path.resolve("Retry.java"), "class AnEarlierRetry {}");
        says(path, "thrown away").edit(path.resolve("repro.py"), "print('it fails')");
        cloneTo(origin, path);
        assertThat(repository.capturedTurns()).hasSize(3);
        assertThat(repository.problems()).isEmpty();

        Path unpushed = repository.root.resolve("unpushed");
        says(unpushed, "design");
        says(unpushed, "feature").edit(unpushed.resolve("Feature.java"), "class NeverPushed {}");
        cloneTo(origin, unpushed);
        assertThat(repository.capturedTurns()).hasSize(2);

        Path other = repository.root.resolve("other");
        for (String file : List.of("a.py", "b.py", "c.py", "Retry.java")) {
            says(other, file).edit(other.resolve(file), "something else entirely");
        }
        cloneTo(origin, other);
        assertThat(repository.capturedTurns()).isEmpty();
        assertThat(repository.problems()).singleElement().asString().contains("git config --add rekal.paths " + other);
        repository.git("config", "--add", "rekal.paths", other.toString());
        assertThat(repository.capturedTurns()).hasSize(4);
        assertThat(repository.problems()).isEmpty();
    }

    @Test
    void anOlderProjectThatIsMovedInGetsNoneOfItsPredecessorsSessions() {
        for (boolean rekalRan : new boolean[] {true, false}) {
            Path older = repository.newRepository(repository.root.resolve("older"));
            repository.folder = older;
            repository.commitText("Older.java", "class Older {}\n");
            Path path = repository.newRepository(repository.root.resolve("place-" + rekalRan));
            repository.folder = path;
            repository.commitText("Client.java", "class Client {}\n");
            if (rekalRan) {
                repository.init();
            }
            says(path, "theirs").edit(path.resolve("Client.java"), "class Client {}");
            says(path, "their talk");
            move(repository.root.resolve("aside-" + rekalRan));
            repository.folder = older;
            move(path);
            says(path, "ours");
            repository.init();

            assertThat(repository.capturedTurns()).containsExactly("human|ours");
            assertThat(repository.problems()).hasSize(rekalRan ? 0 : 1);
        }
    }

    @Test
    void norDoesOneInAnEmptiedFolderButAHistoryThatStartsAnewKeepsItsWork() {
        Path path = repository.folder;
        repository.checkpoint();
        says(path, "theirs").edit(path.resolve("Retry.java"), CODE);
        tick();
        SafeFiles.list(path).forEach(SafeFiles::delete);
        repository.newRepository(path);
        repository.commitText("Retry.java", CODE + "// from the same template\n");
        repository.init();
        assertThat(repository.capturedTurns()).isEmpty();
        assertThat(repository.problems()).isEmpty();

        ClaudeTranscript session = says(path, "ours");
        Sandbox.write(path.resolve("New.java"), "class WrittenHere {}\n");
        session.edit(path.resolve("New.java"), "class WrittenHere {}");
        tick();
        SafeFiles.delete(path.resolve(".git"));
        repository.newRepository(path);
        repository.init();
        assertThat(repository.capturedTurns()).containsExactly("human|ours");
    }

    @Test
    void sessionsFromBeforeGitInitCount() {
        Path folder = SafeFiles.createFolder(repository.root.resolve("young"));
        says(folder, "sketch").edit(folder.resolve("thrown-away.txt"), "a first sketch of it");
        repository.folder = repository.newRepository(folder);
        repository.init();

        assertThat(repository.capturedTurns()).containsExactly("human|sketch");
    }

    @Test
    void aListOfPlacesWithoutTimesStillCounts() {
        Path gone = repository.root.resolve("gone");
        Path reused = repository.root.resolve("reused");
        says(gone, "ours gone");
        says(reused, "ours reused");
        SafeFiles.createFolder(reused);
        says(reused, "theirs");
        Sandbox.write(
                repository.store().resolve("places"),
                "worktree " + repository.folder + "\nworktree " + gone + "\nworktree " + reused + "\n");

        assertThat(repository.capturedTurns()).containsExactly("human|ours gone", "human|ours reused");
    }
}
