package rekal.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import rekal.capture.json.JsonText;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/** A stand-in for GitHub: private repositories to fetch from, the files of a release, and the comments of one pull request. */
final class LoopbackForge implements AutoCloseable {
    static final String REPOSITORY = "team/app";
    static final int PULL_REQUEST = 7;
    static final String JOB_TOKEN = "the-token-of-the-job";
    static final String JOB_USER = "github-actions[bot]";

    private static final String ISSUES = "/api/repos/" + REPOSITORY + "/issues/";
    private static final Pattern GIT = Pattern.compile("/(\\w+/[\\w-]+)(?:\\.git)?/(info/refs|git-upload-pack)");

    record Comment(String author, String body) {}

    /** Oldest first. A comment's id is its place here. */
    final List<Comment> comments = new CopyOnWriteArrayList<>();
    /** What anyone may download, by path. */
    final Map<String, Path> files = new ConcurrentHashMap<>();
    /** The code with which the API refuses a method. */
    final Map<String, Integer> refusals = new ConcurrentHashMap<>();
    /** Each request's method, path and token. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final Map<String, String> readers = new ConcurrentHashMap<>();
    private final Sandbox sandbox;
    private final HttpServer server;

    LoopbackForge(Sandbox sandbox) throws IOException {
        this.sandbox = sandbox;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Makes a repository that only this token can fetch. Push to the folder that it returns. */
    Path newRepository(String name, String token) {
        readers.put(name, token);
        return sandbox.newRepository(folderOf(name), "--bare");
    }

    Path folderOf(String repository) {
        return sandbox.root.resolve("forge").resolve(repository);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String token = tokenOf(exchange);
        requests.add(exchange.getRequestMethod() + " " + path + " " + token);
        Matcher git = GIT.matcher(path);
        if (files.containsKey(path)) {
            exchange.sendResponseHeaders(200, Files.size(files.get(path)));
            Files.copy(files.get(path), exchange.getResponseBody());
        } else if (git.matches() && token.equals(readers.get(git.group(1)))) {
            uploadPack(exchange, folderOf(git.group(1)), git.group(2).equals("info/refs"));
        } else if (path.startsWith(ISSUES) && token.equals(JOB_TOKEN)) {
            answerApi(exchange, path.substring(ISSUES.length()));
        } else {
            exchange.sendResponseHeaders(git.matches() ? 403 : 404, -1);
        }
    }

    private static String tokenOf(HttpExchange exchange) {
        String header = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
        String value = header.substring(header.indexOf(' ') + 1);
        return header.startsWith("Basic ")
                ? new String(Base64.getDecoder().decode(value), UTF_8).replaceFirst("^x-access-token:", "")
                : value;
    }

    private void uploadPack(HttpExchange exchange, Path repository, boolean advertise) throws IOException {
        List<String> command = new ArrayList<>(List.of("git", "upload-pack", "--stateless-rpc", "."));
        if (advertise) {
            command.add(2, "--advertise-refs");
        }
        Process git = sandbox.builder(repository, command).start();
        boolean zipped = exchange.getRequestHeaders().containsKey("Content-Encoding");
        try (InputStream request = zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
                OutputStream input = git.getOutputStream()) {
            request.transferTo(input);
        }
        exchange.getResponseHeaders()
                .add("Content-Type", "application/x-git-upload-pack-" + (advertise ? "advertisement" : "result"));
        exchange.sendResponseHeaders(200, 0);
        if (advertise) {
            exchange.getResponseBody().write("001e# service=git-upload-pack\n0000".getBytes(UTF_8));
        }
        git.getInputStream().transferTo(exchange.getResponseBody());
    }

    private void answerApi(HttpExchange exchange, String path) throws IOException {
        String method = exchange.getRequestMethod();
        String request = method + " " + path;
        if (refusals.containsKey(method)) {
            send(exchange, refusals.get(method), Map.of("message", "Resource not accessible by integration"));
        } else if (request.equals("GET " + PULL_REQUEST + "/comments")) {
            send(exchange, 200, page(exchange));
        } else if (request.equals("POST " + PULL_REQUEST + "/comments")) {
            comments.add(new Comment(JOB_USER, bodyOf(exchange)));
            send(exchange, 201, json(comments.size() - 1));
        } else if (request.matches("PATCH comments/\\d+")) {
            // As on GitHub, a token that may write can edit anyone's comment.
            int id = Integer.parseInt(path.substring("comments/".length()));
            comments.set(id, new Comment(comments.get(id).author(), bodyOf(exchange)));
            send(exchange, 200, json(id));
        } else {
            send(exchange, 404, Map.of("message", "Not Found"));
        }
    }

    private List<Object> page(HttpExchange exchange) {
        int size = Math.min(100, parameter(exchange, "per_page", 30));
        int first = (parameter(exchange, "page", 1) - 1) * size;
        List<Object> page = new ArrayList<>();
        for (int id = first; id < Math.min(first + size, comments.size()); id++) {
            page.add(json(id));
        }
        return page;
    }

    private static int parameter(HttpExchange exchange, String name, int otherwise) {
        Matcher value = Pattern.compile("[?&]" + name + "=(\\d+)")
                .matcher(exchange.getRequestURI().toString());
        return value.find() ? Integer.parseInt(value.group(1)) : otherwise;
    }

    private Object json(int id) {
        Comment comment = comments.get(id);
        return Jsons.object("id", id, "user", Map.of("login", comment.author()), "body", comment.body());
    }

    private static String bodyOf(HttpExchange exchange) throws IOException {
        return JsonText.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                .text("body");
    }

    private static void send(HttpExchange exchange, int code, Object answer) throws IOException {
        exchange.sendResponseHeaders(code, 0);
        exchange.getResponseBody().write(Jsons.write(answer).getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
