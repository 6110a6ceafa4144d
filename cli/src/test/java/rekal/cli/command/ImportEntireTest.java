package rekal.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.engine.importer.Importer;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

class ImportEntireTest extends InRepository {
    private static final String BRANCH = "entire/checkpoints/v1";
    private static final String AUTHOR = "teammate@example.com";
    private static final Path THERE = Path.of("/elsewhere/app");

    /** A repository whose work tree becomes Entire's branch. */
    private Path kept;

    @BeforeEach
    void createCheckpointRepository() {
        kept = repository.newRepository(directory.resolve("kept"));
    }

    private ClaudeTranscript elsewhere(Path launchedIn) {
        return ClaudeTranscript.launched(directory.resolve("other-home"), launchedIn);
    }

    private void keep(String folder, String session, String transcript) {
        Sandbox.write(kept.resolve(folder).resolve("metadata.json"), """
                {"session_id": "%s", "created_at": "2026-02-03T10:00:00Z", "files_touched": ["src/a.txt"]}""".formatted(session));
        Sandbox.write(kept.resolve(folder).resolve("full.jsonl"), transcript);
    }

    private void keep(String folder, ClaudeTranscript session) {
        keep(folder, session.id, Sandbox.read(session.file));
    }

    private void commit(String author) {
        repository.git("-C", kept.toString(), "add", "-A");
        repository.git("-C", kept.toString(), "commit", "-qm", "Checkpoint", "--author", "Teammate <" + author + ">");
    }

    private void publish(String ref) {
        commit(AUTHOR);
        repository.git("fetch", "-q", kept.toString(), "+HEAD:" + ref);
    }

    private Output published() {
        publish("refs/remotes/origin/" + BRANCH);
        return repository.rekal("import", BRANCH).succeeded();
    }

    @Test
    void aSessionIsItsAuthorsWithPathsFromHereAndExplainsItsLine() {
        ClaudeTranscript session = elsewhere(THERE.resolve("src"))
                .human("Cap the delay, token=ghp_" + "a1B2".repeat(9))
                .edit(THERE.resolve("src/a.txt"), Fixtures.LINE);
        repository.commitText("src/a.txt", Fixtures.LINE + "\n");
        keep("aa/0000000001/0", "2026-02-03-" + session.id, Sandbox.read(session.file));
        commit("first@example.com");
        keep("aa/0000000001/1", elsewhere(THERE).human("Look at the clock"));

        assertThat(published().out()).contains("2 turns in 2 sessions");
        assertThat(repository.rows("SELECT user_email, shared_by, native_id = '" + session.id + "' FROM sessions"))
                .containsExactlyInAnyOrder("first@example.com|entire|true", AUTHOR + "|entire|false");
        assertThat(repository.rows("SELECT path FROM tool_calls")).containsExactly("src/a.txt");
        assertThat(repository.rekal("why", "src/a.txt:1").out()).contains("Cap the delay");
        assertThat(repository.everythingStored()).doesNotContain("ghp_");
    }

    @Test
    void aSecondImportAddsOnlyWhatIsNewAndLeavesThisClonesSessionsAlone() {
        ClaudeTranscript own = repository.claude().human("Mine");
        repository.checkpoint();
        ClaudeTranscript session = elsewhere(THERE).human("First");
        keep("aa/0000000001/0", session);
        keep("aa/0000000001/1", own.assistant("Not captured yet"));
        SafeFiles.delete(own.file);

        assertThat(published().out()).contains("1 turn in 1 session");
        assertThat(repository.rekal("import", BRANCH).out()).contains("nothing new");
        keep("00/0000000002/0", session.assistant("Second"));
        assertThat(published().out()).contains("1 turn in 1 session");
        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder("human|Mine", "human|First", "assistant|Second");
    }

    @Test
    void aCheckpointInARefOfItsOwnIsReadWithItsChunksAndSubagents() {
        ClaudeTranscript session = elsewhere(THERE).human("First");
        String start = Sandbox.read(session.file);
        keep("0", session.id, start.strip());
        Sandbox.write(
                kept.resolve("0/full.jsonl.001"),
                Sandbox.read(session.assistant("Second").file).substring(start.length()));
        Sandbox.write(
                kept.resolve("tasks/call/agent-a1b2.jsonl"),
                Sandbox.read(session.subagent("a1b2").human("Search").assistant("Found").file));
        publish("refs/entire/checkpoints/AV/01ARZ3NDEKTSV4RRFFQ69G5FAV");

        assertThat(repository.rekal("init").out()).contains("rekal import entire/checkpoints");
        Output output = repository.rekal("import", "entire/checkpoints").succeeded();

        assertThat(output.out()).contains("4 turns in 2 sessions");
        assertThat(output.err()).doesNotContain("checkpoint");
        assertThat(repository.rows("SELECT parent_session_id IS NULL, user_email FROM sessions"))
                .containsExactlyInAnyOrder("true|" + AUTHOR, "false|" + AUTHOR);
        assertThat(repository.rekal("init").out()).doesNotContain("rekal import");
    }

    @Test
    void aForkInTheSameCheckpointLeavesTheOriginalItsTurns() {
        ClaudeTranscript original = elsewhere(THERE).human("First");
        ClaudeTranscript fork = original.copy().human("Second");
        keep("aa/0000000001/0", fork);
        keep("aa/0000000001/1", original);

        published();

        assertThat(repository.rows("SELECT native_id, content FROM turns JOIN sessions s ON s.id = session_id"))
                .containsExactlyInAnyOrder(original.id + "|First", fork.id + "|Second");
    }

    @Test
    void eachDamagedCheckpointIsNamedAndTheRestIsRead() {
        ClaudeTranscript session = elsewhere(THERE).human("Sound");
        keep("aa/0000000001", session);
        keep("aa/0000000002/0", session.id, "rubbish\n".repeat(1000));
        keep("aa/0000000003/0", "../escape", Sandbox.read(session.file));
        keep("aa/0000000004/0", elsewhere(THERE).human("Gap"));
        Sandbox.write(kept.resolve("aa/0000000004/0/full.jsonl.002"), "{}");
        Sandbox.write(kept.resolve("aa/0000000005/metadata.json"), "{}");
        ClaudeTranscript cut = elsewhere(THERE).human("Cut");
        keep("aa/0000000006/0", cut);
        Sandbox.write(
                kept.resolve("aa/0000000006/0/full.jsonl"),
                (Sandbox.read(cut.file) + "{\"type\":\"\u00ff\n").getBytes(ISO_8859_1));
        keep("aa/0000000007/0", elsewhere(THERE).human("No blob"));
        keep("aa/0000000008/0", elsewhere(THERE).human("No tree"));
        publish("refs/heads/" + BRANCH);
        for (String path : List.of("aa/0000000007/0/full.jsonl", "aa/0000000008/0")) {
            String id = repository.git("rev-parse", BRANCH + ":" + path).strip();
            SafeFiles.delete(repository.folder.resolve(".git/objects/" + id.substring(0, 2) + "/" + id.substring(2)));
        }

        assertThat(repository.rekal("import", BRANCH).succeeded().err())
                .contains(
                        "would: checkpoint aa0000000002",
                        "names no session: checkpoint aa0000000003",
                        "is missing: checkpoint aa0000000004",
                        "no transcript: checkpoint aa0000000005",
                        "not JSON: checkpoint aa0000000006",
                        "lacks its files: checkpoints aa0000000007, aa0000000008");
        assertThat(repository.capturedTurns()).containsExactlyInAnyOrder("human|Sound", "human|Cut");
    }

    @Test
    void aPartialCloneGivesWhatItHasAndFetchesNothing() {
        keep("aa/0000000001/0", elsewhere(THERE).human("Short"));
        keep("aa/0000000002/0", elsewhere(THERE).human("Long ".repeat(2000)));
        commit(AUTHOR);
        repository.git("-C", kept.toString(), "config", "uploadpack.allowFilter", "true");
        repository.git("remote", "add", "kept", kept.toUri().toString());
        repository.git("fetch", "-q", "--filter=blob:limit=5k", "kept", "HEAD:refs/remotes/kept/" + BRANCH);

        assertThat(repository.rekal("import", "kept/" + BRANCH).succeeded().err())
                .contains("lacks its files: checkpoint aa0000000002");
        assertThat(repository.capturedTurns()).containsExactly("human|Short");
    }

    @Test
    void aCloneWithoutCheckpointsIsToldHowToFetchThem() {
        Output output = repository.rekal("import", BRANCH);

        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.err()).contains("git fetch origin");
    }

    @Test
    @Tag("long")
    void whatWasForgottenStaysForgotten() {
        ClaudeTranscript session = elsewhere(THERE).human("The hidden plan");
        keep("aa/0000000001/0", session);
        published();
        repository.rekal("forget", session.id, "--yes").succeeded();
        keep("aa/0000000002/0", session.assistant("Done"));

        published();

        assertThat(repository.everythingStored()).doesNotContain("hidden plan");
        repository.rekal("verify").succeeded();
    }

    @Test
    @Tag("long")
    void whatIsForgottenDuringAnImportIsNotStored() {
        repository.claude().human("The door code is plumtreewinter");
        repository.checkpoint();
        keep("aa/0000000001/0", elsewhere(THERE).human("Open it with plumtreewinter"));
        publish("refs/heads/" + BRANCH);
        Importer importer =
                new Importer(Repository.open(new Environment(repository.folder, repository.variables)), UTF_8, _ -> {});
        // Progress is reported when a transcript has been read, and is not yet written.
        Progress forgetting = (_, _, _) -> repository
                .answering("plumtreewinter", "forget", "--text", "--yes")
                .succeeded();

        assertThatThrownBy(() -> importer.runCheckpoints(BRANCH, forgetting)).hasMessageContaining("Import again");

        assertThat(repository.rekal("import", BRANCH).succeeded().out()).contains("1 turn in 1 session");
        assertThat(repository.everythingStored()).contains("Open it with").doesNotContain("plumtreewinter");
    }

    @Test
    @Tag("long")
    void anImportedSessionIsNotPushedThoughItWroteAPushedCommitOfThisUser() {
        repository.git("init", "-q", "--bare", directory.resolve("remote.git").toString());
        repository.git(
                "remote", "add", "origin", directory.resolve("remote.git").toString());
        keep(
                "aa/0000000001/0",
                elsewhere(THERE).human("Cap the delay").edit(THERE.resolve("src/a.txt"), Fixtures.LINE));
        commit(repository.git("config", "user.email").strip());
        repository.git("fetch", "-q", kept.toString(), "HEAD:refs/heads/" + BRANCH);
        repository.rekal("import", BRANCH).succeeded();
        repository.commitText("src/a.txt", Fixtures.LINE + "\n");
        repository.git("push", "-q", "origin", "HEAD");

        assertThat(repository.rekal("why", "src/a.txt:1").out()).contains("Cap the delay");
        assertThat(repository.json("push", "--yes").number("turns")).isZero();
    }
}
