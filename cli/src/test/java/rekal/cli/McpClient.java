package rekal.cli;

import java.util.List;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;

/** An agent's end of {@code rekal mcp}. */
public final class McpClient {
    private McpClient() {}

    /** Sends all the calls at once, and returns what follows the answer to "initialize". */
    public static List<Json> ask(TestRepository repository, String... calls) {
        repository.variables.remove("REKAL_LAUNCHER");
        StringBuilder input = new StringBuilder("""
                {'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'t','version':'1'}}}
                {'jsonrpc':'2.0','method':'notifications/initialized'}
                """);
        for (int at = 0; at < calls.length; at++) {
            String[] call = calls[at].split(" ", 2);
            input.append(
                            call.length == 1
                                    ? calls[at]
                                    : "{'jsonrpc':'2.0','id':%d,'method':'tools/call','params':{'name':'%s','arguments':%s}}"
                                            .formatted(at + 1, call[0], call[1]))
                    .append('\n');
        }
        return repository
                .answering(input.toString().replace('\'', '"'), "mcp")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .map(JsonText::parse)
                .toList();
    }

    public static String text(Json answer) {
        return Fields.content(answer.get("result").get("content"));
    }
}
