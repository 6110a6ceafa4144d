package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.Timeline;

@Tag("long")
@Needs({"chromium", "chromedriver"})
class PageStandingIT {
    @TempDir
    Path directory;

    private static void reversal(Installed sandbox) {
        Timeline timeline = new Timeline(sandbox);
        ClaudeTranscript old = timeline.next(sandbox.claude())
                .human("How long should a failed webhook wait between attempts?")
                .assistant("It gets a random delay of up to ten minutes, so that the senders spread out.");
        timeline.writes(old, "Retry.java", Timeline.RETRY);
        timeline.commit("Wait between attempts");
        timeline.type("Retry.java", Timeline.CACHE);
        timeline.commit("Drop a failed <b>webhook</b>\n\nThe receiver polls, so sending again is of no use.");
    }

    @Test
    void aDeadQuoteIsMarkedAndCommitsAreShownBesideSessions() {
        try (OpenPage page = OpenPage.of(directory, PageStandingIT::reversal)) {
            assertThat(page.open("search?q=how+long+does+a+failed+webhook+wait"))
                    .containsSubsequence("The receiver polls", "replaced in", "random delay")
                    .doesNotContain("% alive");
            assertThat(page.texts(".standing.dead")).allMatch(mark -> mark.endsWith(": Drop a failed <b>webhook</b>"));

            assertThat(page.open("digest?since=2026-01")).contains("The receiver polls", "replaced in", "Begin");
        }
    }
}
