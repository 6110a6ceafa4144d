package rekal.testkit;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A model hub on this machine. It refuses what it was not given, and redirects each file once, as the real one does. */
public final class LoopbackHub implements AutoCloseable {
    /** In {@link #mishaps}: send half of the file, then hang up. */
    public static final int CUT = -1;
    /** In {@link #mishaps}: send the whole file, whatever range was asked for. */
    public static final int WHOLE = -2;

    /** By the path below the endpoint. */
    public final Map<String, byte[]> files = new ConcurrentHashMap<>();
    /** What happens to the next requests for a model's weights: a status code, {@link #CUT} or {@link #WHOLE}. */
    public final Queue<Integer> mishaps = new ConcurrentLinkedQueue<>();
    /** Each request's target, and its range if it has one. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    private final HttpServer server;
    private volatile Duration window = Duration.ZERO;
    private volatile Instant windowEnd = Instant.MIN;

    public LoopbackHub() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
    }

    public String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** From the next request on, refuses all for so long, as the real hub does when a quota is used up. */
    public void limitRate(Duration time) {
        window = time;
    }

    /** Returns whether it has refused. */
    private boolean refuseOverQuota(HttpExchange exchange) throws IOException {
        Instant now = Instant.now();
        if (window.isPositive()) {
            windowEnd = now.plus(window);
            window = Duration.ZERO;
        }
        if (!now.isBefore(windowEnd)) {
            return false;
        }
        long seconds = Math.ceilDiv(Duration.between(now, windowEnd).toMillis(), 1000);
        exchange.getResponseHeaders().add("RateLimit", "\"resolvers\";r=0;t=" + seconds);
        exchange.sendResponseHeaders(429, -1);
        return true;
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String range = exchange.getRequestHeaders().getFirst("Range");
        requests.add(exchange.getRequestURI() + (range == null ? "" : " " + range));
        if (refuseOverQuota(exchange)) {
            return;
        }
        byte[] file = files.get(path.replaceFirst("^/(cdn/)?", ""));
        if (file == null || !path.startsWith("/cdn/")) {
            exchange.getResponseHeaders().add("Location", "/cdn" + path);
            exchange.sendResponseHeaders(file == null ? 403 : 302, -1);
            return;
        }
        int mishap = path.endsWith(".onnx") ? requireNonNullElse(mishaps.poll(), 0) : 0;
        if (mishap > 0) {
            exchange.sendResponseHeaders(mishap, -1);
            return;
        }
        int from = range == null || mishap == WHOLE ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
        exchange.sendResponseHeaders(from > 0 ? 206 : 200, file.length - from);
        exchange.getResponseBody().write(file, from, (file.length - from) / (mishap == CUT ? 2 : 1));
        exchange.getResponseBody().flush();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
