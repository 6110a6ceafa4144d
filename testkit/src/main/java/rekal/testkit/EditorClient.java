package rekal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An editor's end of the language server protocol. Messages are given as their JSON. */
public final class EditorClient {
    private static final Pattern LENGTH = Pattern.compile("Content-Length: (\\d+)");

    /** The server's own requests and notifications, as far as they have been read. */
    public final List<String> heard = new ArrayList<>();

    private final InputStream from;
    private final OutputStream to;
    private final Map<Integer, String> answers = new HashMap<>();
    private int requests;

    public EditorClient(InputStream from, OutputStream to) {
        this.from = new BufferedInputStream(from);
        this.to = to;
    }

    /** The whole response. */
    public String ask(String method, Object parameters) {
        return await(send(method, parameters));
    }

    /** Returns the request's id. */
    public int send(String method, Object parameters) {
        write(Jsons.object("jsonrpc", "2.0", "id", ++requests, "method", method, "params", parameters));
        return requests;
    }

    public void tell(String method, Object parameters) {
        write(Jsons.object("jsonrpc", "2.0", "method", method, "params", parameters));
    }

    public void open(Path file, String text) {
        tell(
                "textDocument/didOpen",
                Map.of(
                        "textDocument",
                        Map.of("uri", file.toUri().toString(), "languageId", "text", "version", 1, "text", text)));
    }

    /** The parameters for a line, counted from 0. */
    public static Map<String, Object> at(Path file, int line) {
        return Map.of(
                "textDocument",
                Map.of("uri", file.toUri().toString()),
                "position",
                Map.of("line", line, "character", 0));
    }

    public String await(int id) {
        while (!answers.containsKey(id)) {
            String message = Sandbox.unchecked(this::read);
            Matcher answer = Pattern.compile("\\{\"jsonrpc\":\"2.0\",\"id\":(\\d+),\"(?:result|error)\"")
                    .matcher(message);
            if (answer.lookingAt()) {
                answers.put(Integer.valueOf(answer.group(1)), message);
            } else {
                heard.add(message);
            }
        }
        return requireNonNull(answers.remove(id));
    }

    private void write(Object message) {
        byte[] body = Jsons.write(message).getBytes(UTF_8);
        Sandbox.unchecked(() -> {
            to.write(("Content-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8));
            to.write(body);
            to.flush();
            return body;
        });
    }

    private String read() throws IOException {
        StringBuilder head = new StringBuilder();
        while (!head.toString().endsWith("\r\n\r\n")) {
            int next = from.read();
            if (next < 0) {
                throw new EOFException("the server has ended");
            }
            head.append((char) next);
        }
        return new String(
                from.readNBytes(Integer.parseInt(
                        LENGTH.matcher(head).results().findFirst().orElseThrow().group(1))),
                UTF_8);
    }
}
