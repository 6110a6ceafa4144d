package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class ForgetOldTalkTest extends InRepository {
    private ClaudeTranscript said(Instant time, String prompt) {
        ClaudeTranscript session = repository.claude();
        session.time = time;
        return session.human(prompt);
    }

    private List<String> turns() {
        return repository.rows("SELECT content FROM turns ORDER BY ts");
    }

    @Test
    void untilListsAsksAndTakesAllOfItsDay() {
        repository.variables.put("TZ", "UTC");
        repository.git("config", "user.email", "ann@example.com");
        ClaudeTranscript session = said(Instant.parse("2026-03-01T23:59:00Z"), "Late on the first");
        session.time = Instant.parse("2026-03-02T00:00:00Z");
        session.human("Early on the second");

        Output declined = repository.answering("n\n", "forget", "--until", "2026-03-01");
        assertThat(declined.exitCode()).isEqualTo(1);
        assertThat(declined.out()).contains("2026-03-01  ann@example.com  1 turn, not all  Late on the first");
        assertThat(repository.json("forget", "--until", "2026-03", "--dry-run").number("turns"))
                .isEqualTo(2);
        assertThat(turns()).containsExactly("Late on the first", "Early on the second");

        repository.answering("y\n", "forget", "--until", "2026-03-01").succeeded();

        assertThat(turns()).containsExactly("[FORGOTTEN]", "Early on the second");
        assertThat(repository
                        .rekal("forget", "--until", "2026-03-01")
                        .succeeded()
                        .out())
                .isEqualTo("There is nothing to forget.\n");
    }

    @Test
    void aLongListIsCutUnlessItIsADryRun() {
        for (int day = 0; day < 25; day++) {
            said(Instant.parse("2026-03-01T12:00:00Z").plus(Duration.ofDays(day)), "Request " + day + ".");
        }

        assertThat(repository.answering("n\n", "forget", "--until", "2026-03").out())
                .contains("Request 0.", "5 more sessions", "Request 24.", "by author")
                .doesNotContain("Request 12.");
        assertThat(repository.rekal("forget", "--until", "2026-03", "--dry-run").out())
                .contains("Request 12.", "would forget text in 25 turns");
    }

    @Test
    void anAuthorIsAWholeAddressAndWrongUsageChangesNothing() {
        repository.git("config", "user.email", "joann@example.com");
        said(Instant.parse("2026-03-01T12:00:00Z"), "A request");

        for (String other : List.of("ann@example.com", "joann", "%", "joann@example.co")) {
            Output unknown = repository.rekal("forget", "--author", other, "--yes");
            assertThat(unknown.exitCode()).as(other).isEqualTo(1);
            assertThat(unknown.err()).contains("no session has the author", "joann@example.com");
        }
        for (String wrong : List.of(
                "--author <>", "--until 6m", "--until 1d --redact", "--expired --until 1d", "--expired", "--dry-run")) {
            assertThat(repository.rekal(("forget --yes " + wrong).split(" ")).exitCode())
                    .as(wrong)
                    .isEqualTo(2);
        }
        assertThat(repository
                        .answering("request", "forget", "--text", "--dry-run")
                        .out())
                .contains("would forget")
                .doesNotContain("request");
        assertThat(turns()).containsExactly("A request");

        repository
                .rekal("forget", "--author", " Jo <JoAnn@Example.com> ", "--yes")
                .succeeded();
        assertThat(turns()).containsExactly("[FORGOTTEN]");
    }

    @Test
    void expiredListsAsksAndRemembersTheYes() {
        said(Instant.now().minus(Duration.ofDays(100)), "An old request");
        said(Instant.now().minus(Duration.ofDays(80)), "A newer request");
        repository.git("config", "rekal.keep", "6m");
        assertThat(repository.rekal("forget", "--expired", "--yes").err()).contains("minutes or months");
        repository.git("config", "rekal.keep", "90d");

        assertThat(repository.answering("n\n", "forget", "--expired").out())
                .contains("90 days", "An old request", "'rekal notes --write'")
                .doesNotContain("A newer request");
        repository.rekal("forget", "--expired", "--dry-run", "--yes").succeeded();
        assertThat(repository.rekal("status").out()).contains("until you agree");
        Output done = repository.answering("y\n", "forget", "--expired").succeeded();

        assertThat(done.err()).contains("from now on without asking");
        assertThat(done.out()).contains("Expired text in 1 turn").doesNotContain("rotate");
        assertThat(turns()).containsExactly("[EXPIRED]", "A newer request");
        assertThat(repository.rekal("status").out()).doesNotContain("overdue");
        assertThat(repository.rekal("forget", "--expired").succeeded().out()).contains("No talk is older");

        repository.git("config", "rekal.keep", "12w");
        assertThat(repository.answering("n\n", "forget", "--expired").err()).contains("12 weeks expire from now on");
    }

    @Test
    void expiredNamesAGoneClonesCopyAndAsksAlsoAfterAnEarlierYes() {
        repository.commitText("a.txt", "The first commit");
        repository.git("config", "rekal.keep", "90d");
        repository.rekal("forget", "--expired", "--yes").succeeded();
        Path own = repository.folder;
        Path gone = repository.root.resolve("gone");
        String remote = repository.root.resolve("remote.git").toString();
        repository.git("clone", "--quiet", "--bare", own.toString(), remote);
        repository.git("remote", "add", "origin", remote);
        repository.git("clone", "--quiet", remote, gone.toString());
        repository.folder = gone;
        repository.rekal("init").succeeded();
        said(Instant.now().minus(Duration.ofDays(100)), "Only the gone clone heard this");
        repository.rekal("checkpoint").succeeded();
        repository.folder = own;
        SafeFiles.delete(gone);

        assertThat(repository
                        .rekal("forget", "--expired", "--dry-run", "--json")
                        .out())
                .contains("gone_copies", gone.toString());
        Output declined = repository.answering("n\n", "forget", "--expired");
        assertThat(declined.exitCode()).isEqualTo(1);
        assertThat(declined.err()).contains("1 turn kept from 1 gone clone");
        assertThat(repository.rekal("forget", "--expired", "--dry-run").out()).contains("1 turn of 1 session", "/gone");

        assertThat(repository
                        .answering("y\n", "forget", "--expired")
                        .succeeded()
                        .out())
                .contains("Expired text in 1 turn kept from 1 gone clone");
        assertThat(repository.rekal("forget", "--expired").succeeded().out()).doesNotContain("gone");
    }

    @Test
    void authorSaysHowManySessionsItCannotTell() {
        repository.git("config", "user.email", "ann@example.com");
        said(Instant.parse("2026-03-01T12:00:00Z"), "Under an address");
        assertThat(repository
                        .rekal("forget", "--author", "ann@example.com", "--dry-run")
                        .err())
                .doesNotContain("redacted");
        // A session that was shared under a pattern for addresses has such an author.
        repository.git("config", "user.email", "[REDACTED]");
        said(Instant.parse("2026-03-02T12:00:00Z"), "Under none");

        for (String author : List.of("bob@example.com", "ann@example.com")) {
            assertThat(repository.rekal("forget", "--author", author, "--yes").err())
                    .contains("the author of 1 session is redacted");
        }
        assertThat(turns()).containsExactly("[FORGOTTEN]", "Under none");
    }
}
