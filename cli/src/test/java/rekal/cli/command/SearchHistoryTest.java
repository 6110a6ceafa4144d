package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.cli.TestRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

/** What git's history adds to a search: commit messages, and the standing of quotes. */
class SearchHistoryTest extends InRepository {
    private static final String POOL = """
            Limit the pool to seven connections

            The pgbouncer in staging refuses an eighth client.

            Reviewed-by: Zebediah <zebediah@example.com>
            """;

    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void aCommitAnswersWhereNoSessionDoes() {
        String pool = timeline.commit(POOL);

        Output text = repository.rekal("search", "why only seven connections in the pool");
        assertThat(text.exitCode()).isZero();
        assertThat(text.out())
                .contains("Limit the pool to seven connections", "refuses an eighth client")
                .endsWith("git show " + pool.substring(0, 7) + "\n")
                .doesNotContain("Reviewed-by");
        assertThat(text.err()).doesNotContain("nothing");

        Json json = repository.json("search", "pgbouncer");
        assertThat(json.get("corrections").items()).isEmpty();
        assertThat(json.get("commits").items().getFirst().text("ts")).isEqualTo("2026-02-01T10:02:00.000Z");
        assertThat(commits("pgbuoncer")).containsExactly(pool);
        assertThat(commits("zebediah")).isEmpty();
    }

    @Test
    @Tag("long")
    void filtersAndPhrasesApplyToCommits() {
        timeline.commit(POOL);
        timeline.type("db/pool.conf", "size=7\n");
        String early = timeline.commit(POOL);
        timeline.pass(Duration.ofDays(3));
        timeline.type("README", "The pool.\n");
        repository.variables.put("GIT_AUTHOR_EMAIL", "Ann@example.com");
        String late = timeline.commit("Document the pool");
        repository.git("commit", "--quiet", "--allow-empty", "--message", "Drain the pool in the same second");
        String tied = repository.git("rev-parse", "HEAD");

        // First from memory, and then from the index.
        for (String command : List.of("version", "index")) {
            repository.rekal(command);
            assertThat(commits("pool", "--file", "db")).containsExactly(early);
            assertThat(commits("pool", "--until", "2026-02-02")).containsExactly(early);
            assertThat(commits("pool", "--author", "ann")).containsExactlyInAnyOrder(late, tied);
            assertThat(commits("pool", "--as-of", late)).containsExactlyInAnyOrder(early, late);
            assertThat(commits("pool", "--role", "human")).isEmpty();
            assertThat(commits("pool \"an eighth client\"")).containsExactly(early);
            assertThat(commits("pool", "-n", "2")).hasSize(2);
        }
        assertThat(repository
                        .rekal("search", "pool", "--budget", "45")
                        .succeeded()
                        .out())
                .contains("git show")
                .hasSizeLessThanOrEqualTo(180);
    }

    @Test
    @Tag("long")
    void aSearchOfSeveralRepositoriesNamesEachCommitsOwn() {
        TestRepository other = TestRepository.initialized(SafeFiles.createFolder(directory.resolve("other")));
        new Timeline(other).commit(POOL);

        assertThat(repository
                        .rekal("search", "pgbouncer", "--repo", ".", "--repo", other.folder.toString())
                        .out())
                .contains("git -C " + other.folder + " show ");
    }

    @Test
    @Tag("long")
    void secretsInAMessageAreNeitherPrintedNorKept() {
        String token = "ghp_" + "a1B2c3D4e5".repeat(3) + "f6G7h8";
        timeline.commit("Rotate the deploy key\n\nIt was " + token + ", and its owner is marzipanfalcon.");
        repository.rekal("index").succeeded();
        assertThat(repository.rekal("search", "deploy key").out())
                .contains("[REDACTED]", "marzipanfalcon")
                .doesNotContain(token);

        repository.answering("marzipanfalcon", "forget", "--text", "--yes");

        assertThat(repository.store().resolve("messages")).doesNotExist();
        assertThat(repository.rekal("search", "deploy key").out())
                .contains("Rotate the deploy key")
                .doesNotContain("marzipanfalcon");
    }

    @Test
    @Tag("long")
    void todaysAnswerComesBeforeTheOneThatItOverturned() {
        ClaudeTranscript old = timeline.next(repository.claude())
                .human("How long should a failed webhook wait between attempts?")
                .assistant("It gets a random delay of up to ten minutes, so that the senders spread out.");
        timeline.writes(old, "Retry.java", RETRY);
        String first = timeline.commit("Wait between attempts of a failed webhook");
        ClaudeTranscript newer = timeline.next(repository.claude())
                .human("Stop resending altogether.")
                .assistant("A webhook is now dropped at once, because the receiver polls for what it has missed.");
        timeline.writes(newer, "Retry.java", CACHE);
        String second = timeline.commit("Drop a failed webhook\n\nThe receiver polls, so sending again is of no use.");
        String question = "how long does a failed webhook wait between attempts";

        assertThat(repository.rekal("search", question).out())
                .containsSubsequence(
                        "The receiver polls",
                        "now dropped at once",
                        "[replaced in " + second.substring(0, 7) + ": Drop a failed webhook]",
                        "random delay")
                .containsOnlyOnce("replaced in")
                .doesNotContain("git show " + first.substring(0, 7), "% alive");
        Json overturned = firstPassage(repository.json("search", question), 1);
        assertThat(overturned.text("standing")).isEqualTo("replaced");
        assertThat(overturned.text("standing_commit")).isEqualTo(second);

        for (String then : List.of(first, "2026-02-01T10:04")) {
            assertThat(firstPassage(repository.json("search", question, "--as-of", then), 0)
                            .text("standing"))
                    .isEqualTo("stands");
            assertThat(commits(question, "--as-of", then)).containsExactly(first);
        }
    }

    private static Json firstPassage(Json result, int rank) {
        return result.get("results").items().get(rank).get("passages").items().getFirst();
    }

    private List<String> commits(String... arguments) {
        String[] command =
                Stream.concat(Stream.of("search"), Stream.of(arguments)).toArray(String[]::new);
        return repository.json(command).get("commits").items().stream()
                .map(commit -> commit.text("commit"))
                .toList();
    }
}
