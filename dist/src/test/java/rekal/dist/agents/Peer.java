package rekal.dist.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** A program that exchanges JSON messages on its standard streams. Every message is logged. */
final class Peer implements AutoCloseable {
    /** How one message is told from the next. */
    enum Framing {
        LINES,
        CONTENT_LENGTH
    }

    private static final String LENGTH = "Content-Length: ";

    private final Process process;
    private final Framing framing;
    private final BiConsumer<Peer, Json> listener;
    private final BlockingQueue<Json> incoming = new LinkedBlockingQueue<>();

    /** What has come since the last request and was not awaited, since events may overtake a request's answer. */
    private final List<Json> passed = new ArrayList<>();

    private int calls;

    /** The listener sees each message while another is awaited, and can answer the program's own requests. */
    Peer(Sandbox sandbox, List<String> command, Framing framing, BiConsumer<Peer, Json> listener) {
        this.framing = framing;
        this.listener = listener;
        process = Sandbox.unchecked(() -> sandbox.builder(sandbox.folder, command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
        Thread.ofPlatform().daemon().start(this::receive);
    }

    /** Sends a message that starts an exchange. */
    void request(Object... namesAndValues) {
        passed.clear();
        send(namesAndValues);
    }

    void send(Object... namesAndValues) {
        String text = JsonText.write(Json.object(namesAndValues));
        System.out.println("> " + text);
        String framed =
                framing == Framing.LINES ? text + "\n" : LENGTH + text.getBytes(UTF_8).length + "\r\n\r\n" + text;
        try {
            process.getOutputStream().write(framed.getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Calls a method by JSON-RPC, and returns its result. */
    Json call(String method, Object... parameters) {
        int id = ++calls;
        request("jsonrpc", "2.0", "id", id, "method", method, "params", Json.object(parameters));
        Json answer = await(message -> !message.get("method").isPresent() && message.number("id") == id);
        if (answer.get("error").isPresent()) {
            throw new AssertionError(method + " failed: " + answer);
        }
        return answer.get("result");
    }

    /** Answers a JSON-RPC request of the program's. */
    void answer(Json request, Map<String, Object> result) {
        send("jsonrpc", "2.0", "id", request.get("id"), "result", result);
    }

    /** The first such message since the last request. */
    Json await(Predicate<Json> wanted) {
        while (passed.stream().noneMatch(wanted)) {
            Json message = Sandbox.unchecked(() -> incoming.poll(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS));
            if (message == null || !message.isPresent()) {
                throw new AssertionError("the agent has ended or fallen silent");
            }
            listener.accept(this, message);
            passed.add(message);
        }
        Json found = passed.stream().filter(wanted).findFirst().orElseThrow();
        passed.remove(found);
        return found;
    }

    private void receive() {
        try (InputStream stream = process.getInputStream()) {
            for (String line = readLine(stream); !line.isEmpty(); line = readLine(stream)) {
                String text = line.strip();
                if (text.startsWith(LENGTH)) {
                    readLine(stream);
                    text = new String(stream.readNBytes(Integer.parseInt(text.substring(LENGTH.length()))), UTF_8);
                }
                System.out.println("< " + text);
                if (text.startsWith("{")) {
                    incoming.add(JsonText.parse(text));
                }
            }
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        } finally {
            incoming.add(Json.ABSENT);
        }
    }

    /** With its line break, so it is empty only at the end. */
    private static String readLine(InputStream stream) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = stream.read(); next >= 0; next = stream.read()) {
            line.write(next);
            if (next == '\n') {
                break;
            }
        }
        return line.toString(UTF_8);
    }

    /** The program ends when its input is closed. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            Waiting.until("the agent has ended", () -> !process.isAlive());
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        } finally {
            process.destroyForcibly();
        }
    }
}
