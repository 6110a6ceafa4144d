package rekal.agents.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.SessionRef;
import rekal.testkit.transcripts.Fixtures;

class ImportFormatsTest extends ReaderTestCase {
    private static final List<String> TURNS =
            List.of("human|Why is the café closed today?", "assistant|It is Monday.\nModel: weekly");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "User: Why is the café closed today?\nAssistant: It is Monday.\nModel: weekly\n",
                "System: be brief\n\n**You:** Why is the café closed today?\n\n---\n\n**ChatGPT:** It is Monday.\nModel: weekly\n",
                "## 👤 User\n\nWhy is the café closed today?\n\n## Assistant\nIt is Monday.\nModel: weekly\n",
                "[{'role':'system','content':'x'},\n{'role':'user','content':'Why is the café closed today?'},\n{'role':'assistant','content':[{'type':'text','text':'It is Monday.\\nModel: weekly'}]}]",
                "{'role':'user','content':'Why is the café closed today?'}\n{'role':'assistant','content':'It is Monday.\\nModel: weekly'}\n"
            })
    void everyWayOfSavingAFileGivesTheSameSessionOnce(String template) throws IOException {
        String text = template.replace('\'', '"');
        Events first = importText(text);
        assertThat(first.turns()).isEqualTo(TURNS);
        assertThat(first.sessions()).map(SessionRef::source).containsExactly("import");

        for (byte[] saved : List.of(
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.getBytes(StandardCharsets.UTF_16),
                ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
                ("My chat\n\n" + text).getBytes(UTF_8),
                (text.contains("{")
                                ? text
                                : text.replace(" ", "\u00A0").replaceAll("(?m)^.+$", "\u001B[32m$0\u001B[0m"))
                        .getBytes(UTF_8),
                Pattern.compile("(?i)user|assistant|role|content")
                        .matcher(text)
                        .replaceAll(word -> word.group().toUpperCase(Locale.ROOT))
                        .getBytes(UTF_8))) {
            assertThat(importBytes(saved, UTF_8).onlyLatest().keys()).isEqualTo(first.keys());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'uuid':'c','chat_messages':[{'sender':'human','text':'$REQUEST'},{'sender':'assistant','content':[{'text':'$ANSWER'}]}]}]",
                "[{'current_node':'b','mapping':{'b':{'parent':'a','message':{'author':{'role':'assistant'},'content':{'parts':['$ANSWER']}}},"
                        + "'a':{'parent':'b','message':{'author':{'role':'user'},'content':{'parts':['$REQUEST']}}}}}]",
                "## Prompt:\n$REQUEST\n## Response:\n$ANSWER"
            })
    void chatSitesExportsAreRead(String export) throws IOException {
        assertThat(importText(fixtures.fill(export)).turns()).isEqualTo(Fixtures.TURNS);
    }

    @Test
    void anEncodingWithNoMarkIsRefusedUntilItIsNamed() throws IOException {
        Map<String, String> said = Map.of(
                "Shift_JIS", "キャッシュを直して",
                "GBK", "请修复缓存",
                "windows-1252", "Le café est fermé",
                "KOI8-R", "Почини кэш",
                "UTF-16LE", "Mend the cache");
        for (String name : said.keySet()) {
            Charset encoding = Charset.forName(name);
            byte[] log = ("User: " + said.get(name) + "\nAssistant: OK\n").getBytes(encoding);
            assertThatThrownBy(() -> importBytes(log, UTF_8)).as(name).hasMessageContaining("--encoding");
            assertThat(importBytes(log, encoding).onlyLatest().turns())
                    .containsExactly("human|" + said.get(name), "assistant|OK");
        }

        byte[] marked = "\uFEFFUser: Größe\n".getBytes(StandardCharsets.UTF_32LE);
        assertThat(importBytes(marked, Charset.forName("shift_jis"))
                        .onlyLatest()
                        .turns())
                .containsExactly("human|Größe");
    }

    @Test
    void aFileThatCannotBeReadIsRefusedWithTheCause() {
        Map<String, String> causes = Map.of(
                "", "empty",
                "some notes", "User:",
                "[{'role':'user','content':'x'", "malformed",
                "{'a':1}", "no messages",
                "\0\0\1\2\0\0\3\0x", "not text");

        causes.forEach((text, cause) -> assertThatThrownBy(() -> importText(fixtures.fill(text)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "claude-code | User | {'type':'User','uuid':'x','message':{'role':'user','content':'Lost'}}",
                "claude-code | remark | {'type':'remark','uuid':'x','message':{'role':'user','content':[{'type':'text','text':'Lost'}]}}",
                "codex | User | {'type':'response_item','payload':{'type':'message','role':'User','content':[{'text':'Lost'}]}}",
                "gemini-cli | User | {'id':'x','type':'User','content':[{'text':'Lost'}]}",
                "copilot-cli | user.remark | {'type':'user.remark','data':{'content':'Lost'}}",
                "pi | guest | {'type':'message','message':{'role':'guest','content':'Lost'}}",
                "antigravity | USER_REMARK | {'step_index':9,'source':'USER_EXPLICIT','type':'USER_REMARK','content':'Lost'}",
                "kiro | Remark | {'kind':'Remark','data':{'content':[{'kind':'text','data':'Lost'}]}}"
            })
    void aMessageOfAnUnknownTypeIsNamed(String agent, String type, String record) throws IOException {
        Path file = fixtures.layouts().entrySet().stream()
                .filter(layout -> layout.getKey().startsWith(agent))
                .map(layout -> layout.getValue().get())
                .filter(written -> written.toString().endsWith(".jsonl"))
                .findFirst()
                .orElseThrow();
        assertThat(importFile(file).problems()).isEmpty();

        fixtures.append(file, record + "\n");

        assertThat(importFile(file).problems())
                .containsExactly("left out 1 record(s) of the type '" + type + "', which rekal does not know");
    }
}
