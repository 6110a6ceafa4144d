package rekal.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.jsonrpc.JsonRpcException;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageConsumer;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageProducer;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.eclipse.lsp4j.jsonrpc.validation.ReflectiveMessageValidator;
import org.eclipse.lsp4j.services.LanguageClient;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/**
 * Passes the editor's messages to the server, and refuses with the protocol's codes those that it must not get. LSP4J's own launcher knows
 * nothing of a server's life, answers a wrong request with a Java stack, and leaves a malformed one unanswered.
 */
final class Connection {
    private static final String INITIALIZE = "initialize";
    private static final String SHUTDOWN = "shutdown";

    /** A header's name is in any case. The content of a message that had no length may stand before it on its line. */
    private static final Pattern CONTENT_LENGTH = Pattern.compile("(?i)Content-Length:\\s*(\\d{1,9})\\s*$");

    /** The requests that the server answers. LSP4J's interfaces declare all that the protocol has. */
    private static final Set<String> REQUESTS = Set.of(
            INITIALIZE,
            SHUTDOWN,
            "textDocument/hover",
            "textDocument/codeLens",
            "textDocument/codeAction",
            "workspace/executeCommand",
            "rekal/blocks",
            "rekal/search");

    private final EditorServer server;
    private final MessageJsonHandler json;
    private final MessageConsumer output;
    private final RemoteEndpoint endpoint;

    Connection(EditorServer server, OutputStream out) {
        this.server = server;
        Map<String, JsonRpcMethod> methods = new HashMap<>(ServiceEndpoints.getSupportedMethods(LanguageClient.class));
        methods.putAll(ServiceEndpoints.getSupportedMethods(EditorServer.class));
        json = new MessageJsonHandler(methods);
        output = new StreamMessageConsumer(new BufferedOutputStream(out), json);
        endpoint = new RemoteEndpoint(output, ServiceEndpoints.toEndpoint(server), Connection::errorOf);
        json.setMethodProvider(endpoint);
        endpoint.setJsonHandler(json);
    }

    LanguageClient client() {
        return ServiceEndpoints.toServiceObject(endpoint, LanguageClient.class);
    }

    /** Returns when either stream has ended. */
    void listen(InputStream in) {
        try (StreamMessageProducer frames = new StreamMessageProducer(new BufferedInputStream(in), json) {
            @Override
            protected void parseHeader(String line, Headers headers) {
                Matcher length = CONTENT_LENGTH.matcher(line);
                if (length.find()) {
                    headers.contentLength = Integer.parseInt(length.group(1));
                }
            }

            // With the headers read as above, the one error that is left is a missing length.
            @Override
            protected void fireError(Throwable missingLength) {
                refuse(Json.ABSENT, error(ResponseErrorCode.ParseError, "the message has no Content-Length."));
            }

            @Override
            protected boolean handleMessage(InputStream input, Headers headers) {
                try {
                    hear(new String(input.readNBytes(headers.contentLength), UTF_8));
                    return true;
                } catch (IOException | JsonRpcException _) {
                    return false;
                }
            }
        }) {
            frames.listen(endpoint);
        }
    }

    private void hear(String text) {
        Json message = JsonText.parse(text);
        Set<String> fields = message.fields().keySet();
        String method = message.text("method");
        if (!message.isPresent() && !text.strip().equals("null")) {
            refuse(message, error(ResponseErrorCode.ParseError, "the message is not JSON."));
        } else if (!fields.contains("method") && (fields.contains("result") || fields.contains("error"))) {
            passOnOrDrop(text);
        } else if (!message.text("jsonrpc").equals("2.0")
                || !message.get("method").isText()) {
            refuse(
                    message,
                    error(
                            ResponseErrorCode.InvalidRequest,
                            "a request is an object with \"jsonrpc\": \"2.0\" and a method."));
        } else if (fields.contains("id")) {
            objectionTo(message).ifPresentOrElse(error -> refuse(message, error), () -> request(message, text));
        } else if (method.equals("exit") || (server.isInitialized() && !REQUESTS.contains(method))) {
            passOnOrDrop(text);
        }
    }

    private Optional<ResponseError> objectionTo(Json request) {
        String method = request.text("method");
        if (!request.get("id").isText() && !(request.get("id").value() instanceof Integer)) {
            return Optional.of(error(ResponseErrorCode.InvalidRequest, "an id is a string or an integer of 32 bits."));
        }
        if (server.isShutDown()) {
            return Optional.of(error(ResponseErrorCode.InvalidRequest, "the server has been shut down."));
        }
        if (!server.isInitialized() && !method.equals(INITIALIZE)) {
            return Optional.of(error(ResponseErrorCode.ServerNotInitialized, "send 'initialize' first."));
        }
        if (server.isInitialized() && method.equals(INITIALIZE)) {
            return Optional.of(error(ResponseErrorCode.InvalidRequest, "'initialize' may be sent only once."));
        }
        if (!REQUESTS.contains(method)) {
            return Optional.of(error(ResponseErrorCode.MethodNotFound, "there is no such method."));
        }
        if (!method.equals(SHUTDOWN) && !request.get("params").isObject()) {
            return Optional.of(error(ResponseErrorCode.InvalidParams, "params must be an object."));
        }
        return Optional.empty();
    }

    private void request(Json message, String text) {
        Message request;
        try {
            request = json.parseMessage(text);
            // An editor's capabilities may lack fields that rekal never reads.
            if (!message.text("method").equals(INITIALIZE)) {
                new ReflectiveMessageValidator().consume(request);
            }
        } catch (RuntimeException _) {
            refuse(
                    message,
                    error(ResponseErrorCode.InvalidParams, "params lacks a field, or has one of the wrong type."));
            return;
        }
        endpoint.consume(request);
    }

    private void passOnOrDrop(String text) {
        try {
            endpoint.consume(json.parseMessage(text));
        } catch (RuntimeException _) {
            // A notification or a response gets no answer, however wrong it is.
        }
    }

    private void refuse(Json message, ResponseError error) {
        ResponseMessage response = new ResponseMessage();
        if (message.get("id").value() instanceof Number number) {
            response.setRawId(Either.forRight(number));
        } else if (message.get("id").isText()) {
            response.setId(message.text("id"));
        }
        response.setError(error);
        output.consume(response);
    }

    private static ResponseError errorOf(Throwable failure) {
        Throwable cause = failure.getCause() instanceof ResponseErrorException wrapped ? wrapped : failure;
        return cause instanceof ResponseErrorException refusal
                ? refusal.getResponseError()
                : error(ResponseErrorCode.InternalError, RekalException.reason(cause));
    }

    private static ResponseError error(ResponseErrorCode code, String reason) {
        return new ResponseError(code, reason, null);
    }
}
