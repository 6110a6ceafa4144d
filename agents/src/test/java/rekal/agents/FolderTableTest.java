package rekal.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.session.SessionRef;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.AiderFiles;
import rekal.testkit.transcripts.ClineFiles;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.OpenCodeFiles;
import rekal.testkit.transcripts.PiFiles;

class FolderTableTest extends ReaderTestCase {
    private static void move(Path from, Path to) throws IOException {
        Files.createDirectories(to.resolveSibling(""));
        Files.move(from, to);
    }

    private Path home(String path) {
        return fixtures.home.resolve(path);
    }

    @ParameterizedTest
    @CsvSource({
        ".config/Code - Insiders,,",
        ".config/VSCodium,,",
        ".config/Cursor,,",
        ".config/Windsurf,,",
        ".config/Devin,,",
        ".antigravity-ide-server/data,,",
        "Library/Application Support/Code,,",
        "Library/Application Support/VSCodium,,",
        ".var/app/com.visualstudio.code/config/Code,,",
        ".vscode-server/data,,",
        ".vscode-server-insiders/data,,",
        ".cursor-server/data,,",
        ".local/share/code-server,,",
        "moved/Code - OSS, XDG_CONFIG_HOME, ~/moved",
        "moved/Code, VSCODE_APPDATA, ~/moved",
        "moved/user-data, VSCODE_PORTABLE, ~/moved",
        "moved/data, VSCODE_AGENT_FOLDER, ~/moved"
    })
    void anExtensionsChatsAreFoundInEveryEditor(String editor, String variable, String value) throws IOException {
        ClineFiles.task(fixtures);
        CopilotChatFiles.chatObject(fixtures);
        move(home(".config/Code"), home(editor));
        if (variable != null) {
            variables.put(variable, value);
            assertThat(FolderTable.variables("cline")).contains(variable);
        }

        Events events = read();

        assertThat(events.sessions()).map(SessionRef::source).containsExactlyInAnyOrder("cline", "copilot-chat");
        assertThat(events.problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "gemini-cli, .gemini, .cache/.gemini,,",
        "gemini-cli, .gemini, moved/.cache/.gemini, GEMINI_CLI_HOME, ~/moved",
        "copilot-cli, .copilot, moved, COPILOT_HOME, ~/moved",
        "copilot-cli, .copilot, moved/.copilot, XDG_STATE_HOME, ~/moved",
        "droid, .factory, moved/.factory, FACTORY_HOME_OVERRIDE, ~/moved",
        "pi, .pi/agent, moved, PI_CODING_AGENT_DIR, ~/moved",
        "pi, .pi/agent/sessions, moved, PI_CODING_AGENT_SESSION_DIR, ~/moved",
        "cline, .cline, moved, CLINE_DIR, ~/moved",
        "cline, .cline/data, moved, CLINE_DATA_DIR, ~/moved",
        "cline, .cline/data, moved, CLINE_SANDBOX_DATA_DIR, ~/moved",
        "cline, .cline/data/sessions, moved, CLINE_SESSION_DATA_DIR, ~/moved",
        "cursor, .cursor, moved, CURSOR_DATA_DIR, ~/moved",
        "kiro, .kiro, moved, KIRO_HOME, ~/moved",
        "kilo, .local/share/kilo/kilo.db, moved/my.sqlite, KILO_DB, ~/moved/my.sqlite"
    })
    void aMovedFolderIsFoundAndItsVariableIsPassedOn(
            String agent, String from, String to, String variable, String value) throws IOException {
        fixtures.layouts().forEach((layout, files) -> {
            if (layout.startsWith(agent + " ")) {
                files.get();
            }
        });
        Events before = read();
        move(home(from), home(to));
        if (variable != null) {
            assertThat(readAnew().all()).hasSizeLessThan(before.all().size());
            variables.put(variable, value);
            assertThat(Agents.named(agent).orElseThrow().variables()).contains(variable);
        }

        Events after = readAnew();
        assertThat(after.keys()).isNotEmpty().hasSameElementsAs(before.keys());
        assertThat(after.all()).hasSameSizeAs(before.all());
    }

    @ParameterizedTest
    @ValueSource(strings = {"work.db", "opencode-work.db"})
    void aDatabaseThatAVariableNamesIsFoundOnce(String name) throws IOException {
        Path database = OpenCodeFiles.database(fixtures);
        move(database, database.resolveSibling(name));
        variables.put("OPENCODE_DB", name);

        assertThat(find(Agents.named("opencode").orElseThrow()).files()).hasSize(1);
        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
    }

    @Test
    void aSettingNamesAFolder() throws IOException {
        move(PiFiles.log(fixtures).file(), home("kept/1_pi-1.jsonl"));
        fixtures.write("kept/data/other.jsonl", "{'a':1}\n");
        fixtures.write(".pi/agent/settings.json", "{'sessionDir':'~/kept'}");
        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
        assertThat(read().problems()).isEmpty();
    }

    @Test
    void aRelativeSettingNamesAFolderOfTheProject() throws IOException {
        move(PiFiles.log(fixtures).file(), fixtures.folder.resolve(".pi/sessions/1_pi-1.jsonl"));
        fixtures.write(".pi/agent/settings.json", "{'sessionDir':'.pi/sessions'}");

        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
    }

    @ParameterizedTest
    @CsvSource({
        ".pi, away",
        ".pi/sessions, away/sessions",
        ".pi/sessions/more, away/sessions",
        ".pi/sessions/more/1_pi-1.jsonl, away/sessions/1_pi-1.jsonl"
    })
    void aLinkInThatFolderLeadsNowhere(String link, String target) throws IOException {
        move(PiFiles.log(fixtures).file(), home("away/sessions/1_pi-1.jsonl"));
        fixtures.write(".pi/agent/settings.json", "{'sessionDir':'.pi/sessions'}");
        Files.createDirectories(fixtures.folder.resolve(link).resolveSibling(""));
        Files.createSymbolicLink(fixtures.folder.resolve(link), home(target));

        assertThat(find(Agents.named("pi").orElseThrow()).files()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {".pi/logs", "sessions", "..", "~/kept"})
    void aRepositorysOwnSettingNamesNothing(String folder) {
        Sandbox.write(fixtures.folder.resolve(".pi/settings.json"), "{\"sessionDir\":\"" + folder + "\"}");

        assertThat(folders(Agents.named("pi").orElseThrow())).containsExactly(home(".pi/agent/sessions"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'sessionDir':", "{'sessionDir':7}", "{'sessionDir':'a\\u0000b'}", "{'sessionDir':'a\\nb'}"})
    void aSettingThatIsNoPathNamesNothing(String settings) {
        fixtures.write(".pi/agent/settings.json", settings);

        assertThat(folders(Agents.named("pi").orElseThrow())).containsExactly(home(".pi/agent/sessions"));
    }

    @Test
    void aidersHistoryMayHaveAnotherNameInsideTheWorkTree() throws IOException {
        Path renamed = fixtures.folder.resolve("logs/chat.md");
        move(AiderFiles.history(fixtures), renamed);
        fixtures.write(".aider.conf.yml", "chat-history-file: 'logs/chat.md'  # kept apart\n");
        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);

        move(renamed, home("chat.md"));
        variables.put("AIDER_CHAT_HISTORY_FILE", "~/chat.md");
        assertThat(readAnew().turns()).isEmpty();
    }

    @Test
    void aChatOfAWindowWithNoFolderIsFound() throws IOException {
        move(
                CopilotChatFiles.chatObject(fixtures).file(),
                home(".config/Code/User/globalStorage/emptyWindowChatSessions/chat-1.json"));

        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
    }
}
