package rekal.cli.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;
import rekal.engine.core.Engine;

/** Serves the page, on loopback, to whoever has this run's token. */
public final class PageServer implements AutoCloseable {
    /** With Trusted Types and no policy, no script can turn a text into markup. */
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
            "Referrer-Policy", "no-referrer",
            "X-Content-Type-Options", "nosniff",
            "X-DNS-Prefetch-Control", "off",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cache-Control", "no-store");

    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html",
            "js",
            "text/javascript",
            "css",
            "text/css",
            "svg",
            "image/svg+xml",
            "json",
            "application/json",
            "txt",
            "text/plain");
    private static final int TOKEN_BYTES = 16;

    private record Failure(String error) {}

    private record Answer(int status, String extension, String body) {}

    private final HttpServer server;
    private final Engine engine;
    private final ZoneId zone;
    private final String token;

    /** Port 0 is any that is free. */
    public PageServer(Engine engine, ZoneId zone, int port) {
        this.engine = engine;
        this.zone = zone;
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        token = HexFormat.of().formatHex(random);
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), 0);
        } catch (IOException cause) {
            throw new RekalException(
                    "cannot listen on port " + port + ": " + RekalException.reason(cause) + ". Try another --port.",
                    cause);
        }
        server.createContext("/", this::handle);
        server.setExecutor(
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory()));
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/?token=" + token;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange);
            byte[] body = answer.body().getBytes(UTF_8);
            HEADERS.forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("Content-Type", TYPES.get(answer.extension()) + "; charset=utf-8");
            boolean headOnly = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(answer.status(), headOnly ? -1 : body.length);
            if (!headOnly) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    /** The page's own requests carry the token as their first folder. A cookie would go to every other port too. */
    private Answer answer(HttpExchange exchange) {
        Map<String, String> query = query(exchange.getRequestURI().getRawQuery());
        String[] path =
                requireNonNullElse(exchange.getRequestURI().getPath(), "").split("/", 3);
        // Another name is a site that has pointed its own at this address. A forwarded port may differ.
        if (!requireNonNullElse(exchange.getRequestHeaders().getFirst("Host"), "")
                        .matches("(?i)(127\\.0\\.0\\.1|localhost)(:\\d+)?")
                || !MessageDigest.isEqual(
                        token.getBytes(UTF_8),
                        (path.length == 3 ? path[1] : query.getOrDefault("token", "")).getBytes(UTF_8))) {
            return new Answer(
                    403, "txt", "Open the address that 'rekal ui' printed. Each run has a token of its own.\n");
        }
        if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            return new Answer(405, "txt", "This page only reads.\n");
        }
        String name = path.length == 3 ? path[2] : "index.html";
        if (!name.startsWith("api/")) {
            return resource(name)
                    .map(text -> new Answer(200, name.replaceFirst(".*\\.", ""), text.replace("@TOKEN@", token)))
                    .orElse(new Answer(404, "txt", "There is no such file.\n"));
        }
        try {
            PageApi api = new PageApi(engine.read(Progress.NONE), zone);
            return new Answer(200, "json", JsonText.write(api.answer(name.substring("api/".length()), query)));
        } catch (RuntimeException failure) {
            return new Answer(
                    failure instanceof RekalException || failure instanceof IllegalArgumentException ? 400 : 500,
                    "json",
                    JsonText.write(new Failure(RekalException.reason(failure))));
        }
    }

    private static Map<String, String> query(@Nullable String raw) {
        return Stream.of(requireNonNullElse(raw, "").split("&"))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2 && !pair[1].isEmpty())
                .collect(Collectors.toMap(
                        pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8), (first, _) -> first));
    }

    private static Optional<String> resource(String name) {
        String path = switch (name) {
            case "marked.js" -> webJar("org.webjars.npm", "marked") + "lib/marked.esm.js";
            case "highlight.js" -> webJar("org.webjars", "highlightjs") + "highlight.min.js";
            default -> name;
        };
        return name.matches("[a-z]+\\.(html|js|css|svg)") && PageServer.class.getResource(path) != null
                ? Optional.of(Resources.text(PageServer.class, path))
                : Optional.empty();
    }

    private static String webJar(String group, String artifact) {
        return "/META-INF/resources/webjars/" + artifact + "/"
                + Resources.text(PageServer.class, "/META-INF/maven/" + group + "/" + artifact + "/pom.properties")
                        .replaceFirst("(?s).*version=(\\S+).*", "$1")
                + "/";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
