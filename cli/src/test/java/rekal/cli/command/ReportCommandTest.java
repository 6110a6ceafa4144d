package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.testkit.Timeline;

class ReportCommandTest extends InRepository {
    @Test
    void printsTheFiguresAndHowFarAReportHasCome() {
        Timeline timeline = new Timeline(repository);
        timeline.agentWrites("src/Retry.java", RETRY).assistant("Done.");
        timeline.commit("Retry");
        timeline.type("src/Retry.java", RETRY.replace("= 12", "= 13"));
        String head = timeline.commit("Fix the number of attempts");
        assertThat(check()).containsExactly("FRESH", "status=fresh", "last_sha=", "last_analyzed=", "new_commits=3");

        Json report = repository.json("report");
        Json total = report.get("total");
        assertThat(Stream.of("commits", "lines_added", "lines_removed").map(total::number))
                .containsExactly(3L, 11L, 1L);
        assertThat(Stream.of("agent_lines", "agent_lines_alive", "sessions", "reverts", "quick_fixes")
                        .map(total::number))
                .containsExactly(8L, 7L, 1L, 0L, 1L);
        assertThat(report.get("periods").items().getFirst().text("period")).isEqualTo("2026-Q1");
        assertThat(total.get("tokens").items().getFirst().number("output")).isEqualTo(20);
        assertThat(total.get("discussed").toString()).isEqualTo("[{\"path\":\"src/Retry.java\",\"sessions\":1}]");
        assertThat(total.get("reworked").toString()).isEqualTo("[{\"path\":\"src/Retry.java\",\"commits\":2}]");
        assertThat(check()).contains("CURRENT", "last_sha=" + head);

        timeline.pass(Duration.ofDays(90));
        head = timeline.commit("In May");
        assertThat(check()).contains("INCREMENTAL", "new_commits=1");
        assertThat(repository.json("report", "check").number("new_commits")).isEqualTo(1);
        assertThat(repository.json("report", "--period", "2026-05").get("total").number("commits"))
                .isEqualTo(1);

        assertThat(repository.json("report", "--author", "Dev@example.com").text("subject"))
                .isEqualTo("dev@example.com");
        assertThat(repository.rekal("report", "--author", "nobody@example.com").exitCode())
                .isEqualTo(1);
        assertThat(repository.rekal("report", "status").out()).contains("repository", "dev@example.com", "CURRENT");

        repository.git("config", "rekal.report.critical", "src/**");
        assertThat(repository.rekal("report", "--markdown", "--out", "../kept").out())
                .contains("## Critical paths", "| src/Retry.java | 2 |");
        assertThat(repository.root.resolve("kept/repository/last_sha")).hasContent(head);
    }

    @Test
    void anOptionThatAnActionWouldIgnoreIsRefused() {
        assertThat(repository
                        .rekal("report", "status", "--author", "dev@example.com")
                        .exitCode())
                .isEqualTo(2);
        assertThat(repository.rekal("report", "check", "--period", "month").err())
                .contains("takes --author, --out and --json");
    }

    private List<String> check() {
        return repository.rekal("report", "check").succeeded().out().lines().toList();
    }
}
