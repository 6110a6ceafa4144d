package rekal.cli.mcp;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;

/** A message from the client, which need not be a valid request. Two are never equal, even if a client gives them one id. */
final class Request {
    static final String META = "io.modelcontextprotocol/";
    static final String REVISION = META + "protocolVersion";
    static final String CAPABILITIES = META + "clientCapabilities";

    private final Json message;

    Request(Json message) {
        this.message = message;
    }

    /** Null if it has none, or one that is neither a string nor an integer. */
    @Nullable
    Object id() {
        Object id = message.get("id").value();
        return id instanceof String || id instanceof Integer || id instanceof Long || id instanceof BigInteger
                ? id
                : null;
    }

    String method() {
        return message.text("method");
    }

    Json parameters() {
        return message.get("params");
    }

    Json meta() {
        return parameters().get("_meta");
    }

    /** The revision that it names for itself, or an empty string. */
    String revision() {
        return meta().text(REVISION);
    }

    boolean isResponse() {
        return !has("method") && (has("result") || has("error"));
    }

    /** Why it is neither a request nor a notification. */
    Optional<String> flaw() {
        if (!message.text("jsonrpc").equals("2.0") || !message.get("method").isText()) {
            return Optional.of("a request is an object with \"jsonrpc\": \"2.0\" and a method");
        }
        if (has("id") && id() == null) {
            return Optional.of("an id is a string or an integer");
        }
        if (parameters().isPresent()
                && !parameters().isObject()
                && !(parameters().value() instanceof List)) {
            return Optional.of("params must be an object");
        }
        return Optional.empty();
    }

    private boolean has(String field) {
        return message.fields().containsKey(field);
    }
}
