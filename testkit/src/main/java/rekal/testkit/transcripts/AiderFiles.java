package rekal.testkit.transcripts;

import static rekal.testkit.transcripts.RewindingAgents.writtenAt;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import rekal.testkit.Sandbox;

/** Aider's sample histories. */
public final class AiderFiles {
    private AiderFiles() {}

    public static Path history(Fixtures fixtures) {
        return fixtures.write(fixtures.folder.resolve(".aider.chat.history.md").toString(), """

                # aider chat started at 2026-02-02 02:40:00

                > aider --api-key swordfish \s
                > Model: m with diff edit format \s

                #### /add a.txt \s

                #### $REQUEST \s

                $ANSWER

                a.txt
                ```text
                <<<<<<< SEARCH
                =======
                $LINE
                >>>>>>> REPLACE
                ```

                > Tokens: 2.5k sent, 7 received. \s
                > Applied edit to a.txt \s
                """);
    }

    /** Its recorder cannot take back an exchange that has no edit. */
    static void rewinding(RewindingAgents story) {
        Path history = story.fixtures.folder.resolve(".aider.chat.history.md");
        Sandbox.append(story.home(".config/git/ignore"), ".aider*\n");
        String started =
                DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").format(story.start.atZone(ZoneId.systemDefault()));
        Sandbox.append(history, "\n# aider chat started at " + started + "\n\n");
        story.keptAnd(story.undone)
                .forEach(each -> Sandbox.append(history, "#### " + each.prompt() + "  \n\n" + each.answer() + "\n\n"));
        Sandbox.append(history, "> Applied edit to undone.txt  \n> Commit 1a2b3c4 Try it  \n\n");
        writtenAt(history, story.undone.time());
        story.between.run();
        String name = story.fixtures.folder.relativize(Path.of(story.file)).toString();
        Sandbox.append(
                history,
                "#### /undo  \n> Removed: 1a2b3c4 Try it  \n\n#### %s  \n\n%s\n\n%s\n```\n%s\n```\n\n> Applied edit to %3$s  \n"
                        .formatted(story.next.prompt(), story.next.answer(), name, story.text.strip()));
        writtenAt(history, story.next.time());
    }
}
