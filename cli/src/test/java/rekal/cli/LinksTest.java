package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class LinksTest extends Workshop {
    @Test
    void historyFromBeforeInitIsLinked() {
        repository.rekal("clean", "--purge", "--yes").succeeded();
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        String commit = commit("Retry");
        repository.rekal("init").succeeded();

        assertThat(why(commit)).containsExactly(session.id);
        assertThat(sources(commit).getFirst().get("evidence").texts()).containsExactly("lines", "files");
        assertThat(repository.found("--commit", commit)).containsExactly(session.id);
        assertThat(repository.rekal("log").out()).contains(commit.substring(0, 7), "made it (lines, files)");
    }

    @Test
    void anAmendKeepsTheLink() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        assertThat(why(commit("Retry"))).containsExactly(session.id);
        type("NOTES", "A person adds a note before pushing the work.\n");
        repository.git("add", "NOTES");
        String amended = later("commit", "--quiet", "--amend", "--message", "Another subject");

        assertThat(why(amended)).containsExactly(session.id);
        assertThat(why("NOTES:1")).isEmpty();
        assertThat(commitsOf(session)).containsExactly(amended);
    }

    @Test
    void aRebaseKeepsTheLink() {
        ClaudeTranscript session = workOnTopic();
        repository.git("switch", "--quiet", "topic");
        String rebased = later("rebase", "--quiet", "main");

        assertThat(why(rebased)).containsExactly(session.id);
        assertThat(why("Retry.java:6")).containsExactly(session.id);
        assertThat(why("main")).isEmpty();
        assertThat(commitsOf(session)).hasSize(2).endsWith(rebased);
    }

    @Test
    void aCherryPickKeepsTheLink() {
        ClaudeTranscript session = workOnTopic();

        assertThat(why(later("cherry-pick", "topic~"))).containsExactly(session.id);
        assertThat(why("Retry.java:6")).containsExactly(session.id);
    }

    @Test
    void aSquashOnTheServerKeepsTheLink() {
        ClaudeTranscript session = workOnTopic();
        Path here = repository.folder;
        Path server = repository.root.resolve("server");
        repository.git("clone", "--quiet", here.toString(), server.toString());
        repository.folder = server;
        repository.git("merge", "--squash", "origin/topic");
        later("-c", "user.name=Server", "commit", "--quiet", "--message", "Merge the pull request");
        repository.folder = here;
        String squashed = later("pull", "--quiet", "--ff-only", server.toString(), "main");
        repository.git("branch", "-D", "topic");
        repository.git("reflog", "expire", "--expire=now", "--all");
        repository.git("gc", "--quiet", "--prune=now");

        assertThat(why(squashed)).containsExactly(session.id);
        assertThat(why("Cache.java:5")).containsExactly(session.id);
        assertThat(commitsOf(session)).containsExactly(squashed);
    }

    @Test
    void aMergeStandsForTheCommitsThatItBroughtIn() {
        ClaudeTranscript session = workOnTopic();

        assertThat(why(later("merge", "--quiet", "--no-ff", "--no-edit", "topic")))
                .containsExactly(session.id);
        assertThat(why("HEAD~..HEAD")).containsExactly(session.id);
    }

    @Test
    void linesKeepTheirSessionWhenTheirFileMoves() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        String written = commit("Retry");
        pass(Duration.ofDays(1));
        repository.git("mv", "Retry.java", "Rückzug ä.java");
        String moved = commit("Move it");

        assertThat(why("Rückzug ä.java:6")).containsExactly(session.id);
        assertThat(repository.json("why", "Rückzug ä.java:6").text("commit")).isEqualTo(written);
        assertThat(why(moved)).isEmpty();
        assertThat(repository.found("--file", "Rückzug ä.java")).containsExactly(session.id);
    }

    @Test
    void aFormatterTakesNoLinesAndLosesNone() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        String written = commit("Retry");
        pass(Duration.ofDays(1));
        type(
                "Retry.java",
                RETRY.replace("    ", "\t")
                        .replace("Math.min(", "Math.min(\n\t\t\t")
                        .replace("attempt);", "attempt,\n);")
                        .replace(" = ", "="));
        String formatted = commit("Format");

        assertThat(why(formatted)).isEmpty();
        for (String line : List.of("Retry.java:3", "Retry.java:6", "Retry.java:7")) {
            assertThat(why(line)).as(line).containsExactly(session.id);
            assertThat(repository.json("why", line).text("commit")).isEqualTo(written);
        }
    }

    @Test
    void interleavedSessionsGetTheirOwnCommits() {
        ClaudeTranscript first = agentWrites("Retry.java", RETRY);
        ClaudeTranscript second = agentWrites("Cache.java", CACHE);
        String retry = commit("Retry", "Retry.java");
        next(first).assistant("The first session is the latest to speak.");
        String cache = commit("Cache");

        assertThat(why(retry)).containsExactly(first.id);
        assertThat(why(cache)).containsExactly(second.id);
        assertThat(repository.found("--commit", retry)).containsExactly(first.id);
    }

    @Test
    void twoSessionsInOneFileGetTheirOwnLines() {
        ClaudeTranscript first = agentWrites("All.java", RETRY);
        ClaudeTranscript second = writes(repository.claude(), "All.java", CACHE);
        type("All.java", RETRY + "// A person wrote this remark between the two.\n" + CACHE);
        commit("Both");

        assertThat(why("All.java")).containsExactly(first.id, second.id);
        assertThat(why("All.java:1-9")).containsExactly(first.id);
        assertThat(why("All.java:10")).isEmpty();
        assertThat(why("All.java#L12-L15")).containsExactly(second.id);
    }

    @Test
    void aPersonsAndABotsCommitsHaveNoSession() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        commit("Retry");
        next(session).assistant("The session is still active.");
        type("Retry.java", RETRY + "// A person explains the ceiling by hand.\n");
        String person = commit("Explain");
        writes(session, "versions", "library-with-a-long-name 2.0.0\n");
        repository.variables.put("GIT_AUTHOR_NAME", "updater[bot]");

        for (String target : List.of(person, commit("Bump"), "Retry.java:10")) {
            assertThat(why(target)).isEmpty();
            Output output = repository.rekal("why", target);
            assertThat(output.exitCode()).isEqualTo(1);
            assertThat(output.err()).contains("no recorded session");
        }
    }

    @Test
    void aFailedOrRefusedEditIsNoEvidence() {
        for (String error : List.of(
                "File has not been read yet.",
                "The user doesn't want to proceed with this tool use. The tool use was rejected.")) {
            ClaudeTranscript session = next(repository.claude()).human("Please write the retry class");
            String call =
                    session.call("Write", "file_path", type("Retry.java", RETRY).toString(), "content", RETRY);
            repository.checkpoint();
            assertThat(why("HEAD")).isEmpty();
            session.result(call, error, true);
        }

        assertThat(why(commit("Retry"))).isEmpty();
        assertThat(why("Retry.java:6")).isEmpty();
    }

    @Test
    void aCommitCommandIsEvidenceEvenAfterARebase() {
        ClaudeTranscript session = next(repository.claude()).human("Generate the client and commit it");
        type("client.gen", "written by a generator, not by an edit\n");
        String commit = commit("Generate the client");
        session.time = now;
        session.shell(
                "git commit -am 'Generate the client'",
                "[main " + commit.substring(0, 7) + "] Generate the client\n 1 file changed");
        pass(Duration.ofDays(1));
        String rebased = later("rebase", "--quiet", "--force-rebase", "HEAD~");

        assertThat(rebased).isNotEqualTo(commit);
        assertThat(sources(rebased).getFirst().get("evidence").texts()).containsExactly("command");
        assertThat(repository.found("--file", "client.gen")).containsExactly(session.id);
    }

    @Test
    void aSubagentsEditsCountForItsParent() {
        ClaudeTranscript parent = next(repository.claude()).human("Have a helper write the retry class");
        writes(next(parent.subagent("a1")).human("Write Retry.java"), "Retry.java", RETRY);

        assertThat(why(commit("Retry"))).containsExactly(parent.id);
        assertThat(repository.rekal("why", "Retry.java:6").out()).contains("Have a helper write");
    }

    @Test
    void aCodexPatchIsEvidence() {
        CodexRollout rollout = repository.codex().meta().turn().exchange("Add the retry class", "Adding it.");
        rollout.custom(
                "apply_patch",
                "*** Begin Patch\n*** Add File: Retry.java\n" + RETRY.replaceAll("(?m)^", "+") + "*** End Patch",
                "Success.");
        type("Retry.java", RETRY);
        pass(Duration.ofDays(40));

        assertThat(why(commit("Retry"))).containsExactly(rollout.id);
    }

    @Test
    void aLaterSessionDoesNotClaimAnEarlierCommit() {
        type("Retry.java", RETRY);
        String commit = commit("By hand");
        pass(Duration.ofHours(1));
        agentWrites("Retry.java", RETRY);

        assertThat(why(commit)).isEmpty();
        assertThat(why("Retry.java:6")).isEmpty();
    }

    @Test
    void linksAreTheSameAfterTheirCacheIsDamagedOrRebuilt() {
        workOnTopic();
        later("merge", "--quiet", "--no-edit", "topic");
        repository.checkpoint();
        String before = repository.rekal("why", "--json", "HEAD").succeeded().out();

        Sandbox.write(repository.store().resolve("index/links"), "damaged");
        assertThat(repository.rekal("why", "--json", "HEAD").out()).isEqualTo(before);
        repository.rekal("index").succeeded();
        assertThat(repository.rekal("why", "--json", "HEAD").out()).isEqualTo(before);
    }

    /** Two linked commits on a branch, and a day later one by a person on main, which is checked out. */
    private ClaudeTranscript workOnTopic() {
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        commit("Retry");
        writes(session, "Cache.java", CACHE);
        assertThat(why(commit("Cache"))).containsExactly(session.id);
        repository.git("switch", "--quiet", "main");
        pass(Duration.ofDays(1));
        type("NOTES", "Meanwhile a person works on the main branch.\n");
        commit("Notes");
        return session;
    }

    private List<String> commitsOf(ClaudeTranscript session) {
        return repository.json("show", session.id).get("session").get("commits").texts();
    }

    @Test
    void oneShortLineInCommonIsChance() {
        agentWrites(
                "poll.py",
                "def wait_until_ready(job):\n    while not job.is_ready():\n        time.sleep(1)\n    return job.result\n");
        type("poll.py", "def poll(url):\n    time.sleep(1)\n    return get(url)\n");

        assertThat(why(commit("Poll"))).isEmpty();
    }

    @Test
    void anEditOfAFewWordsLinksItsCommit() {
        type("settings.py", "TIMEOUT = 5\n");
        commit("Settings");
        ClaudeTranscript session = next(repository.claude()).human("Raise the timeout");
        Path file = type("settings.py", "TIMEOUT = 30\n");
        session.result(
                session.call("Edit", "file_path", file.toString(), "old_string", "= 5", "new_string", "= 30"),
                "Updated",
                false);

        assertThat(why(commit("Wait longer"))).containsExactly(session.id);
    }
}
