package rekal.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.client.Commands;

/** What JSON-RPC and each revision of MCP prescribe. */
class ProtocolTest {
    /** Each response as its id and its error's code. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            none|{'jsonrpc':|null:-32700
            none|null|null:-32600
            2025-06-18|{RPC,'id':1,'method':'ping'} trailing|null:-32700
            2025-06-18|42|null:-32600
            2025-06-18|'ping'|null:-32600
            2025-06-18|{}|null:-32600
            2025-06-18|{RPC,'id':7}|7:-32600
            2025-06-18|{RPC,'method':1}|null:-32600
            2025-06-18|{'jsonrpc':'1.0','id':'a','method':'ping'}|a:-32600
            2025-06-18|{RPC,'id':null,'method':'ping'}|null:-32600
            2025-06-18|{RPC,'id':1.5,'method':'ping'}|null:-32600
            2025-06-18|{RPC,'id':{},'method':'ping'}|null:-32600
            2025-06-18|{RPC,'id':99999999999999999999,'method':'ping'}|99999999999999999999:ok
            2025-06-18|{RPC,'id':1,'method':'tools/list','params':'all'}|1:-32600
            2025-06-18|{RPC,'id':1,'method':'tools/list','params':[]}|1:-32602
            2025-06-18|{RPC,'id':1,'method':'tools/list','params':null}|1:ok
            2025-06-18|{RPC,'id':1,'method':'tools/list','params':{'cursor':'2'}}|1:-32602
            2025-06-18|{RPC,'id':1,'method':'tools/call'}|1:-32602
            2025-06-18|{RPC,'id':1,'method':'tools/call','params':{'name':'check','arguments':[]}}|1:-32602
            2025-06-18|{RPC,'id':1,'method':'resources/list'}|1:-32601
            2025-06-18|{RPC,'id':1,'result':{}}|``
            2025-06-18|{RPC,'id':null,'error':{'code':-32700,'message':'no'}}|``
            2025-06-18|{RPC,'method':'notifications/unknown'}|``
            2025-11-25|garbage|absent:-32700
            2026-07-28|{}|absent:-32600
            none|{RPC,'id':1,'method':'ping'}|1:ok
            none|{RPC,'id':1,'method':'initialize'}|1:-32602
            2025-03-26|[{RPC,'id':1,'method':'ping'},{RPC,'method':'notifications/initialized'},{RPC,'id':2,'method':'tools/list'}]|[1:ok 2:ok]
            2025-03-26|[1,[],{RPC,'id':3,'method':'nothing'}]|[null:-32600 null:-32600 3:-32601]
            2025-03-26|[{RPC,'id':1,'method':'tools/list'},{RPC,'id':1,'method':'ping'}]|[1:ok 1:ok]
            2025-03-26|[{RPC,'id':1,'method':'tools/list'},{RPC,'method':'notifications/cancelled','params':{'requestId':1}}]|``
            2025-03-26|[{RPC,'method':'notifications/initialized'}]|``
            2025-03-26|[]|null:-32600
            2025-03-26|[{RPC,'id':1,'method':'initialize','params':{'protocolVersion':'2025-06-18'}}]|[1:-32600]
            2024-11-05|[{RPC,'id':1,'method':'ping'}]|null:-32600
            2025-06-18|[{RPC,'id':1,'method':'ping'}]|null:-32600
            2026-07-28|[{RPC,'id':1,'method':'tools/list','params':{'_meta':{VERSION,CAPABILITIES}}}]|absent:-32600
            none|{RPC,'id':1,'method':'tools/list','params':{'_meta':{VERSION,CAPABILITIES}}}|1:ok
            none|{RPC,'id':1,'method':'tools/list','params':{'_meta':{VERSION}}}|1:-32602
            none|{RPC,'id':1,'method':'tools/list','params':{'_meta':{CAPABILITIES}}}|1:-32602
            none|{RPC,'id':1,'method':'tools/list','params':{'_meta':{VERSION,'io.modelcontextprotocol/clientCapabilities':[]}}}|1:-32602
            none|{RPC,'id':1,'method':'server/discover'}|1:-32602
            none|{RPC,'id':1,'method':'ping','params':{'_meta':{VERSION,CAPABILITIES}}}|1:-32601
            none|{RPC,'id':1,'method':'initialize','params':{'_meta':{VERSION,CAPABILITIES}}}|1:-32601
            none|{RPC,'id':1,'method':'ping','params':{'_meta':{'io.modelcontextprotocol/protocolVersion':'2099-01-01'}}}|1:-32022
            2026-07-28|{RPC,'id':1,'method':'tools/list'}|1:-32602
            2026-07-28|{RPC,'id':1,'method':'ping'}|1:-32601
            2025-11-25|{RPC,'id':1,'method':'tools/list','params':{'_meta':{'progressToken':1}}}|1:ok
            2025-11-25|{RPC,'id':1,'method':'tools/list','params':{'_meta':{VERSION,CAPABILITIES}}}|1:ok
            """)
    void aMessageGetsTheSpecifiedAnswer(String revision, String message, String expected) {
        assertThat(String.join(" ", answers(opening(revision) + message))).isEqualTo(expected);
    }

    @Test
    void aClientThatProbedMayStillShakeHands() {
        assertThat(answers(opening("2026-07-28") + opening("2025-03-26") + "[{RPC,'id':1,'method':'tools/list'}]"))
                .containsExactly("[1:ok]");
    }

    private static String opening(String revision) {
        return switch (revision) {
            case "none" -> "";
            case "2026-07-28" -> "{RPC,'id':0,'method':'server/discover','params':{'_meta':{VERSION,CAPABILITIES}}}\n";
            default -> "{RPC,'id':0,'method':'initialize','params':{'protocolVersion':'" + revision + "'}}\n";
        };
    }

    private static List<String> answers(String messages) {
        String input = messages.replace("RPC", "'jsonrpc':'2.0'")
                .replace("VERSION", "'io.modelcontextprotocol/protocolVersion':'2026-07-28'")
                .replace("CAPABILITIES", "'io.modelcontextprotocol/clientCapabilities':{}")
                .replace('\'', '"');
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        McpService.serve(
                "1", _ -> new Commands.Outcome(0, "", ""), new ByteArrayInputStream(input.getBytes(UTF_8)), out);
        return out.toString(UTF_8)
                .lines()
                .map(JsonText::parse)
                .map(ProtocolTest::summary)
                .filter(summary -> !summary.equals("0:ok"))
                .toList();
    }

    private static String summary(Json response) {
        if (!response.isObject()) {
            return response.items().stream().map(ProtocolTest::summary).collect(Collectors.joining(" ", "[", "]"));
        }
        Object id = response.fields().containsKey("id") ? response.get("id").value() : "absent";
        return id + ":"
                + (response.get("result").isObject()
                        ? "ok"
                        : response.get("error").get("code"));
    }
}
