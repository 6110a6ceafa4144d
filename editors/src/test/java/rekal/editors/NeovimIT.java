package rekal.editors;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.bench.measure.Driver;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/** Real Neovim, set up with the lines of the manual. */
@Tag("editors")
@Needs("nvim")
class NeovimIT {
    @TempDir
    Path directory;

    @Test
    void aHoverShowsTheReasonAlsoBelowTypedLinesAndAnActionOpensTheConversation() {
        try (Staged staged = Staged.in(directory)) {
            Driver driver = staged.driver();
            Staged.Line line = staged.explainedLine();
            Sandbox.write(
                    driver.corpus().home().resolve(".config/nvim/init.lua"),
                    Sandbox.read(Staged.CHECKOUT.resolve("docs/editors.md"))
                            .replaceFirst("(?s).*```lua\n(.*?)```.*", "$1"));
            Path script = Sandbox.write(directory.resolve("user.lua"), Resources.text(NeovimIT.class, "user.lua"));

            Json seen = JsonText.parse(driver.run(
                            "env",
                            "PATH=" + Staged.PROGRAM.getParent() + ":" + System.getenv("PATH"),
                            "nvim",
                            "--headless",
                            "-n",
                            "+" + line.number(),
                            line.file().toString(),
                            "-S",
                            script.toString())
                    .output());

            assertThat(seen.text("error")).isEmpty();
            line.assertExplainedBy(seen.text("saved"));
            assertThat(seen.text("unsaved")).isEqualTo(seen.text("saved")).contains("rekal show ");
            assertThat(seen.get("typed_has_a_hover").isTrue()).isFalse();
            line.assertExplainedBy(seen.text("conversation"));
        }
    }
}
