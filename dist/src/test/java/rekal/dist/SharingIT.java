package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** With {@code rekal.share}, the hooks and the worker do it all. */
@Tag("long")
class SharingIT {
    @Test
    void aPushSharesAndAPullSyncs(@TempDir Path one, @TempDir Path two) {
        try (Installed author = new Installed(one, "repo");
                Installed teammate = new Installed(two, "repo")) {
            Path remote = author.newRepository(author.root.resolve("remote.git"), "--bare");
            Path received = author.root.resolve("received");
            Sandbox.script(
                    author.folder.resolve(".git/hooks/pre-push"),
                    "#!/usr/bin/env perl\nopen F, '>" + received + "'; print F <STDIN>;\n");
            // A pull into an unborn branch runs no hook.
            author.commit("README");
            teammate.git("pull", "--quiet", author.folder.toString(), "main");
            for (Installed clone : List.of(author, teammate)) {
                clone.git("remote", "add", "origin", remote.toString());
                clone.git("config", "rekal.share", "true");
                clone.rekal("init").succeeded();
            }
            String code = "int attemptsBeforeGivingUpForGood = 12;\n";
            ClaudeTranscript session = author.claude();
            session.time = Instant.now().minusSeconds(5);
            session.human("Give up after twelve attempts").edit(author.folder.resolve("Retry.java"), code);
            author.commitText("Retry.java", code);
            author.git("push", "--quiet", "origin", "main");
            assertThat(received).content().startsWith("refs/heads/main ");

            Installed.await(
                    "the pack is on the remote",
                    () -> author.git("ls-remote", "origin").contains("refs/rekal/packs/"));
            teammate.git("pull", "--quiet", "origin", "main");
            Installed.await(
                    "the teammate can ask why",
                    () -> teammate.rekal("why", "Retry.java:1").out().contains("Give up after twelve attempts"));
        }
    }
}
