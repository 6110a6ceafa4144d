package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.NoteReplies.note;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.NoteReplies;
import rekal.testkit.Timeline;

@Tag("long")
@Needs({"chromium", "chromedriver"})
class PageModelNotesIT {
    private static final String SAID =
            "More tries than that would all hit the <b>gateway</b> at once and bring it down.";
    private static final String NOTE = "Attempts are capped, because a stampede would overwhelm the <b>gateway</b>.";

    @TempDir
    Path directory;

    private static void retries(Installed sandbox) {
        Timeline timeline = new Timeline(sandbox);
        ClaudeTranscript session =
                timeline.next(sandbox.claude()).human("Add retries").assistant(SAID);
        timeline.writes(session, "Retry.java", Timeline.RETRY);
        timeline.commit("Retry");
    }

    @Test
    void aNoteIsMarkedAsAModelsStaysTextLeadsToItsSourceAndOutlastsIt() {
        try (OpenPage page = OpenPage.of(directory, PageModelNotesIT::retries)) {
            Path prompts = directory.resolve("prompts");
            page.sandbox().rekal("notes", "--prompts", prompts.toString()).succeeded();
            NoteReplies.of(note("decision", NOTE, "More tries").on("Retry.java:2-6"))
                    .answerAll(prompts);
            page.sandbox().rekal("notes", "--replies", prompts.toString()).succeeded();

            assertThat(page.open("digest?target=HEAD")).containsSubsequence("A model wrote", NOTE);
            assertThat(page.open("commit?id=HEAD"))
                    .containsSubsequence("model's note", NOTE, "The session that made it", "Add retries")
                    .doesNotContain("No reason was found");
            assertThat(page.open("search?q=stampede")).containsSubsequence("model's note", NOTE);
            assertThat(page.texts(".quote:has(.noted) mark")).containsExactly("stampede");

            page.find(".cites > summary").click();
            assertThat(page.find(".cites .quote").getText()).contains(SAID);

            page.find(".role.noted").click();
            assertThat(page.shown("session")).containsSubsequence("A model wrote", NOTE);
            assertThat(page.find(".turn.linked").getText()).contains("More tries");

            page.open("digest?target=HEAD");
            page.find("main.digest .card a").click();
            assertThat(page.find(".turn.linked mark").getText()).contains("More tries");

            page.sandbox().git("config", "rekal.keep", "1d");
            page.sandbox().rekal("forget", "--expired", "--yes").succeeded();
            page.open("digest?target=HEAD");
            page.find("main.digest .card a").click();
            assertThat(page.shown("session"))
                    .containsSubsequence(NOTE, "1 turn expired", "Notes cite this of it")
                    .doesNotContain("[EXPIRED]", "Add retries");
            assertThat(page.texts(".turn blockquote")).containsExactly(SAID);
        }
    }
}
