package rekal.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Drift;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Position;

/** What is counted of the records that a reader does not know, shown on Claude Code's. */
class DriftTest extends ReaderTestCase {
    private Position position = Position.START;

    /** Adds the records, and reads on from the last position as it was stored. */
    private List<Drift> after(String... records) throws IOException {
        Path file = fixtures.home.resolve("session.jsonl");
        for (String record : records) {
            fixtures.append(file, record + "\n");
        }
        Findings findings = new Findings();
        findings.add(file, "");
        Position end =
                Agents.named("claude-code").orElseThrow().read(findings.files().getFirst(), position, _ -> {});
        position = end.withCursor(JsonText.parse(end.cursor().toString()));
        return position.drift();
    }

    private static String call(String version, String tool, String input) {
        return "{'type':'assistant','version':'%s','message':{'content':[{'type':'tool_use','name':'%s','input':%s}]}}"
                .formatted(version, tool, input);
    }

    private static String summary(Drift drift) {
        return drift.unknown().description() + "|" + drift.count() + "|" + drift.matters() + "|" + drift.version();
    }

    @Test
    void countsGoOnWhenTheReadingDoesAndTakeTheVersionFromOtherRecords() throws IOException {
        after("{'type':'memo','id':'1'}", "{'type':'user','version':'3.0.1','message':{'content':'Go'}}");

        assertThat(after("{'type':'memo','note':'Keep it small'}"))
                .map(DriftTest::summary)
                .containsExactly("type=memo|2|true|3.0.1");
        assertThat(after()).map(DriftTest::summary).containsExactly("type=memo|2|true|3.0.1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'memo','text':'ok'}                                                        | type=memo                   | true
            {'type':'memo','deep':[{'down':'two words'}]}                                      | type=memo                   | true
            {'type':'memo','said':'直して'}                                                     | type=memo                   | true
            {'type':'memo','id':'a-1','cwd':'/home/a/my app','at':'2026-01-02 03:04','n':3}    | type=memo                   | false
            {'kind':'user','text':'Fix it'}                                                    | type=-                      | true
            {'type':'user','message':{'parts':['Fix it']}}                                     | message without content     | true
            {'type':'user','message':{'content':[{'type':'text','value':'Go'}]}}               | message.content without text | true
            {'type':'user','message':{'content':[{'type':'speech','heard':'Fix it'}]}}         | message.content.type=speech | true
            {'type':'user','message':'Fix it'}                                                 | message without content     | true
            {'type':'user','message':{'content':[{'type':'text','text':{'value':'Go'}}]}}      | message.content without text | true
            {'type':'attachment','attachment':{'type':'steer','prompt':'Stop'}}                | attachment.type=steer       | true
            {'type':'attachment','attachment':{'type':'weather','text':'It is a fine day'}}    | attachment.type=weather     | false
            """)
    void anUnknownRecordOrPartMattersIfItHoldsText(String record, String what, boolean matters) throws IOException {
        assertThat(after(record)).map(DriftTest::summary).containsExactly(what + "|1|" + matters + "|");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Modify | {'file_path':'a','old_string':'x','new_string':'y'} | the tool Modify
            Save   | {'filename':'a','contents':'y'}                     | the tool Save
            Batch  | {'changes':[{'path':'a','newText':'y'}]}            | the tool Batch
            Apply  | {'body':'*** Begin Patch *** Add File: a'}          | the tool Apply
            Edit   | {'file_path':'a','before':'x = 1','after':'y'}      | the edit Edit without new_string
            Edit   | {'file_path':'a','before':'x','after':'y'}          | the edit Edit without new_string
            Write  | {'where':'a','content':'y'}                         | the edit Write without file_path
            """)
    void anEditThatIsNotReadMatters(String tool, String input, String what) throws IOException {
        assertThat(after(call("3.0", tool, input))).map(DriftTest::summary).containsExactly(what + "|1|true|3.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'file_path':'a'}", "{'path':'a','pattern':'two words'}", "{'content':'A note'}", "{}"})
    void aNewToolThatWritesNoFileIsNoDrift(String input) throws IOException {
        assertThat(after(call("3.0", "Novel", input))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            dispatch_review | {'path':'a'}
            CreditReport    | {'file':'a'}
            typewriter      | {'uri':'a'}
            Post            | {'profile':'a','text':'Hello'}
            """)
    void aWordInsideAnotherMakesNoEditor(String tool, String input) throws IOException {
        assertThat(after(call("3.0", tool, input))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "session.usage_info, true",
        "file-history-rewind, true",
        "ContextualHookInvoked, true",
        "PLANNER_RESPONSE, true",
        "MCPToolCall, true",
        "edit_file_v2, true",
        "$rewindTo, true",
        "17, true",
        "4111111111111111, false",
        "9f86d081884c7d659a2feaa0c55ad015, false",
        "550e8400-e29b-41d4-a716-446655440000, false",
        "xKq7vTn2LpRw9sZc, false",
        "qZxKwPvTnLrMsBdHcJfG, false",
        "tr0ub4dor, false",
        "10.20.30.40, false",
        "please-rename-the-old-billing-table-before-the-launch, false"
    })
    void onlyWhatLooksLikeAProgramsNameIsKept(String kind, boolean kept) throws IOException {
        assertThat(after("{'type':'" + kind + "','text':'Go'}"))
                .map(drift -> drift.unknown().name())
                .containsExactly(kept ? kind : "*");
    }

    @Test
    void aLongPromptThatStartsWithAPathIsText() throws IOException {
        assertThat(after("{'type':'memo','text':'/src/app/ is slow" + ", and more".repeat(30) + "'}"))
                .map(Drift::matters)
                .containsExactly(true);
    }

    @Test
    void aModelsSlipIsNoDriftUntilTheAgentsVersionChanges() throws IOException {
        String slip = "{'file_path':'a','new_str':'y'}";
        String emptying = "{'file_path':'a','old_string':'x','new_string':''}";

        assertThat(after(call("3.0", "Edit", slip), call("3.0", "Edit", emptying)))
                .isEmpty();
        assertThat(after(call("3.0", "Edit", slip))).isEmpty();
        assertThat(after(call("3.1", "Edit", slip))).map(Drift::version).containsExactly("3.1");
    }

    @Test
    void nothingOfTheConversationIsKept() throws IOException {
        List<Drift> drift = after(
                "{'type':'memo','version':'swordfish','text':'swordfish','swordfishId':1,'files':{'/src/swordfish.c':[true]},"
                        + "'answers':{'Is it swordfish?':null},'swordfish':{'my_swordfish_path':[]}}",
                "{'type':'say swordfish','text':'Go'}",
                "{'type':'/src/swordfish','text':'Go'}");

        assertThat(position.cursor().toString()).doesNotContain("swordfish");
        assertThat(drift).map(DriftTest::summary).containsExactly("type=memo|1|true|", "type=*|2|true|");
        assertThat(drift.getFirst().shape())
                .containsOnly(
                        entry(".type", "text"),
                        entry(".version", "text"),
                        entry(".text", "text"),
                        entry(".*Id", "number"),
                        entry(".files.*[]", "boolean"),
                        entry(".answers.*", "null"),
                        entry(".*.*_path", "list"));
    }

    @Test
    void theCountsAreBoundedAndWhatMattersStillGetsIn() throws IOException {
        for (int kind = 0; kind < 100; kind++) {
            fixtures.append(fixtures.home.resolve("session.jsonl"), "{'type':'tick" + kind + "'}\n");
        }

        assertThat(after("{'type':'memo','text':'Go'}"))
                .hasSize(12)
                .map(DriftTest::summary)
                .contains("type=memo|1|true|");
    }

    /** A count of a kind that today's table lists is what an earlier release leaves behind. */
    @Test
    void aCountGoesOnceTheReaderKnowsItsKind() throws IOException {
        after(
                "{'type':'memo','text':'Go'}",
                "{'type':'jot','text':'Go'}",
                call("3.0", "Save", "{'path':'a','content':'y'}"));

        position = position.mapTexts(text -> text.replace("memo", "last-prompt").replace("Save", "Write"));

        assertThat(position.drift()).map(DriftTest::summary).containsExactly("type=jot|1|true|3.0");
        after("{'type':'mode'}");
        assertThat(position.cursor().toString()).contains("jot").doesNotContain("last-prompt");
    }
}
