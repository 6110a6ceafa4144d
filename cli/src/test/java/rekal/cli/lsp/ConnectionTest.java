package rekal.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.cli.client.Commands;
import rekal.testkit.EditorClient;
import rekal.testkit.Output;

/** What JSON-RPC and the language server protocol prescribe. */
@Timeout(60)
class ConnectionTest extends InRepository {
    private static final Map<String, String> MESSAGES = Map.of(
            "initialize", "{RPC,'id':0,'method':'initialize','params':{'capabilities':{}}}",
            "shutdown", "{RPC,'id':9,'method':'shutdown'}",
            "exit", "{RPC,'method':'exit'}",
            "hover",
                    "{RPC,'id':1,'method':'textDocument/hover','params':{'textDocument':{'uri':'file:///a'},'position':{'line':0,'character':0}}}");

    private Output serve(String messages, String... arguments) {
        String input = Stream.of(messages.split("; "))
                .map(message -> MESSAGES.getOrDefault(message, message))
                .map(message -> message.replace("RPC", "'jsonrpc':'2.0'").replace('\'', '"'))
                .map(message -> "Content-Length: " + message.getBytes(UTF_8).length + "\r\n\r\n" + message)
                .collect(Collectors.joining());
        return repository.answering(
                input, Stream.concat(Stream.of("lsp"), Stream.of(arguments)).toArray(String[]::new));
    }

    /** Each response as its id and its error's code. */
    private static String summary(Output output) {
        return Stream.of(output.out().split("Content-Length: \\d+\r\n\r\n"))
                .skip(1)
                .map(JsonText::parse)
                .map(response ->
                        response.fields().getOrDefault("id", new Json("absent")).value() + ":"
                                + (response.get("error").isPresent()
                                        ? response.get("error").get("code")
                                        : "ok"))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hover; shutdown; {RPC,'id':2,'method':'nothing'}; initialize|1:-32002 9:-32002 2:-32002 0:ok
            {RPC,'method':'textDocument/didClose'}; initialize; initialize|0:ok 0:-32600
            initialize; shutdown; hover; shutdown; initialize|0:ok 9:ok 1:-32600 9:-32600 0:-32600
            {RPC,'id':1,'method':'initialize','params':null}; {RPC,'id':2,'method':'initialize','params':{'capabilities':3}}; initialize|1:-32602 2:-32602 0:ok
            initialize; {RPC,'id':1,'method':'nothing'}; {RPC,'id':2,'method':'$/nothing'}; {RPC,'id':3,'method':'textDocument/definition'}|0:ok 1:-32601 2:-32601 3:-32601
            initialize; {RPC,'id':'a','method':'textDocument/didSave','params':{}}; {RPC,'id':2,'method':'exit'}|0:ok a:-32601 2:-32601
            initialize; {RPC,'id':1,'method':'textDocument/hover','params':null}; {RPC,'id':2,'method':'textDocument/codeLens'}|0:ok 1:-32602 2:-32602
            initialize; {RPC,'id':1,'method':'textDocument/hover','params':{'textDocument':{'uri':'a'}}}; {RPC,'id':2,'method':'rekal/blocks','params':{}}|0:ok 1:-32602 2:-32602
            initialize; {RPC,'method':'textDocument/hover','params':{'position':'here'},'id':1}; {RPC,'id':2,'method':'textDocument/codeAction','params':[]}|0:ok 1:-32602 2:-32602
            initialize; {RPC,'id':1,'method':'rekal/search','params':{}}; {RPC,'id':2,'method':'workspace/executeCommand','params':{'command':'other'}}|0:ok 1:-32602 2:-32602
            {'jsonrpc':; null; []; {RPC,'id':4}; {'id':5,'method':'initialize'}; initialize|null:-32700 null:-32600 null:-32600 4:-32600 5:-32600 0:ok
            initialize; {RPC,'id':null,'method':'shutdown'}; {RPC,'id':99999999999,'method':'shutdown'}|0:ok null:-32600 99999999999:-32600
            initialize; {RPC,'method':'shutdown'}; {RPC,'method':'$/nothing'}; {RPC,'method':'textDocument/didOpen','params':null}; {RPC,'id':7,'result':null}; shutdown|0:ok 9:ok
            {RPC,'id':1,'method':'initialize','params':{'workspaceFolders':[null],'capabilities':{'general':{'positionEncodings':[null]}}}}|1:ok
            """)
    void eachMessageGetsTheSpecifiedAnswerAndNoJavaStack(String messages, String expected) {
        Output output = serve(messages);

        assertThat(summary(output)).isEqualTo(expected);
        assertThat(output.out() + output.err()).doesNotContain("Exception", "java.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            content-length:2|null:-32600 1:-32002
            Content-Length: two|null:-32700 1:-32002
            Content-Length: -2|null:-32700 1:-32002
            Content-Length: 99999999999|null:-32700 1:-32002
            Content-Type: application/vscode-jsonrpc|null:-32700 1:-32002
            """)
    void aMessageWithAnOddHeaderIsAnsweredAndSoIsTheNext(String header, String expected) {
        String next = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"shutdown\"}";
        String input = header + "\r\n\r\n{}Content-Length: " + next.length() + "\r\n\r\n" + next;

        assertThat(summary(repository.answering(input, "lsp"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"initialize; shutdown; exit, 0", "initialize; exit, 1", "exit, 1", "shutdown; exit, 1"})
    void theExitCodeTellsWhetherThereWasAShutdown(String messages, int exitCode) {
        assertThat(serve(messages).exitCode()).isEqualTo(exitCode);
    }

    @Test
    void anEditorWhoseProcessCannotBeSeenIsServed() {
        assertThat(summary(serve("initialize; shutdown; exit", "--stdio", "--clientProcessId=2147483647")
                        .succeeded()))
                .isEqualTo("0:ok 9:ok");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theServerEndsWithTheEditorsProcess(boolean namedOnTheCommandLine) throws IOException {
        Process process = new ProcessBuilder("cat").start();
        Pipe toServer = Pipe.open();
        Pipe fromServer = Pipe.open();
        try (Pipe.SinkChannel input = toServer.sink()) {
            CompletableFuture<Boolean> server = CompletableFuture.supplyAsync(
                    () -> EditorServer.serve(
                            "1",
                            new Workspace(
                                    new Environment(repository.home, repository.variables),
                                    (_, _, _) -> new Commands.Outcome(0, "", "")),
                            namedOnTheCommandLine ? process.pid() : null,
                            Channels.newInputStream(toServer.source()),
                            Channels.newOutputStream(fromServer.sink())),
                    Thread.ofPlatform().daemon()::start);
            new EditorClient(Channels.newInputStream(fromServer.source()), Channels.newOutputStream(input))
                    .ask("initialize", namedOnTheCommandLine ? Map.of() : Map.of("processId", process.pid()));
            assertThat(server).isNotDone();

            process.destroy();

            assertThat(server.join()).isFalse();
        } finally {
            process.destroy();
        }
    }
}
