package rekal.engine.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.HookEntry;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.text.Resources;
import rekal.engine.InEngineRepository;
import rekal.testkit.Sandbox;

/** What an earlier release wrote into agents' files is brought up to date by {@code init}, and taken out by {@code clean}. */
class AgentUpgradeTest extends InEngineRepository {
    private static final String OLD_SKILL = ".gemini/skills/rekal/SKILL.md";
    private static final String PLUGIN = ".opencode/plugins/rekal.js";
    private static final String COPILOT = ".github/hooks/rekal.json";
    private static final String CURSOR = ".cursor/hooks.json";
    private static final String GEMINI = ".gemini/settings.json";
    private static final String CLAUDE = ".claude/settings.local.json";

    private Path file(String name) {
        return repository.folder.resolve(name);
    }

    private void replace(String name, String pattern) {
        String text = Sandbox.read(file(name));
        assertThat(text).containsPattern(pattern);
        Sandbox.write(file(name), text.replaceFirst(pattern, ""));
    }

    private void add(SettingsEntry entry, String text) throws IOException {
        Sandbox.write(file(entry.file()), entry.addTo(text));
    }

    private void setUpAsTheEarlierRelease() throws IOException {
        repository.initFor("claude-code", "gemini-cli", "copilot-cli", "cursor", "opencode");
        replace(CLAUDE, "\\|Write");
        replace(GEMINI, "\\|write_file");
        replace(COPILOT, "\"postToolUseFailure\":[^]]*],");
        replace(CURSOR, "\"postToolUseFailure\":[^]]*],");
        Sandbox.write(file(PLUGIN), Resources.text(AgentUpgradeTest.class, "earlier-plugin.txt"));
        add(
                HookEntry.grouped(GEMINI, "PreCompress", "", AgentSettings.hookCommand("gemini-cli"), 60_000),
                Sandbox.read(file(GEMINI)));
        add(AgentSettings.skill(".gemini"), "");
    }

    @Test
    void anEarlierReleasesSkillIsReplacedUnlessItWasEdited() {
        Path skill = file(".claude/skills/rekal/SKILL.md");
        repository.initFor("claude-code");
        String today = Sandbox.read(skill);
        String earlier = today.substring(0, today.indexOf("# rekal"))
                + Resources.text(AgentUpgradeTest.class, "earlier-skill.txt")
                + today.substring(today.indexOf("<!--"));

        Sandbox.write(skill, earlier);
        new Registrar(repository.open()).refresh();
        assertThat(skill).hasContent(today);

        String edited = earlier.replace("# rekal", "# Our memory");
        Sandbox.write(skill, edited);
        new Registrar(repository.open()).refresh();
        assertThat(skill).hasContent(edited);
    }

    @Test
    void initAddsTheNewHooksAndTakesOutWhatIsRetired() throws IOException {
        setUpAsTheEarlierRelease();

        new Registrar(repository.open()).refresh();

        Map.of(
                        CLAUDE, "Edit|MultiEdit|Write",
                        GEMINI, "write_file",
                        COPILOT, "postToolUseFailure",
                        CURSOR, "postToolUseFailure",
                        PLUGIN, "\"write\"")
                .forEach((name, added) -> assertThat(file(name)).content().containsOnlyOnce(added));
        assertThat(file(GEMINI)).content().doesNotContain("PreCompress");
        assertThat(file(".gemini/skills")).doesNotExist();
        assertThat(file(".agents/skills/rekal/SKILL.md")).exists();
        assertThat(repository.git("status", "--porcelain", "-uall")).isEmpty();
        repository.clean();
        assertThat(repository.git("status", "--porcelain", "-uall", "--ignored"))
                .isEmpty();
    }

    @Test
    void cleanTakesOutWhatWasNeverUpgraded() throws IOException {
        setUpAsTheEarlierRelease();

        repository.clean();

        assertThat(repository.git("status", "--porcelain", "-uall", "--ignored"))
                .isEmpty();
    }

    @Test
    void aRetiredSkillThatIsTrackedOrChangedStaysAndIsNamed() throws IOException {
        add(AgentSettings.skill(".gemini"), "");
        repository.git("add", OLD_SKILL);
        List<String> whileTracked = repository.initFor("gemini-cli");
        repository.git("rm", "--quiet", "--cached", OLD_SKILL);
        Sandbox.append(file(OLD_SKILL), "Ask it first.\n");

        assertThat(whileTracked).singleElement().asString().contains(OLD_SKILL + " is tracked");
        assertThat(repository.initFor("gemini-cli"))
                .singleElement()
                .asString()
                .contains(OLD_SKILL + " has your changes");
        assertThat(file(OLD_SKILL)).content().endsWith("Ask it first.\n");
    }
}
