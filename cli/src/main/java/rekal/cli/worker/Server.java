package rekal.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.cli.client.ShortPath;

/**
 * Answers the launcher on a Unix socket, in a folder that only its owner can enter.
 *
 * <p>It speaks as much HTTP as that takes; the JDK's server cannot listen on such a socket. Any answer but 200 makes the
 * launcher run the command itself.
 */
final class Server implements AutoCloseable {
    private static final Duration LAST_ANSWERS = Duration.ofMinutes(1);
    private static final int MAX_HEAD = 8 << 10;
    private static final int MAX_BODY = 8 << 20;
    private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: *(\\d{1,8})\r\n");

    private final @Nullable ServerSocketChannel listener;
    private final Function<Request, Optional<Reply>> commands;
    private final Consumer<String> log;
    private final ExecutorService threads;

    private Server(
            @Nullable ServerSocketChannel listener,
            Function<Request, Optional<Reply>> commands,
            Consumer<String> log,
            Thread.UncaughtExceptionHandler onFailure) {
        this.log = log;
        this.listener = listener;
        this.commands = commands;
        threads = Executors.newCachedThreadPool(Thread.ofPlatform()
                .daemon()
                .name("request")
                .uncaughtExceptionHandler(onFailure)
                .factory());
    }

    /** Where sockets are forbidden, the server is one that never hears anything. */
    static Server start(
            Path socket,
            Function<Request, Optional<Reply>> commands,
            Consumer<String> log,
            Thread.UncaughtExceptionHandler onFailure) {
        try (ShortPath path = ShortPath.of(socket)) {
            Files.deleteIfExists(socket);
            ServerSocketChannel listener =
                    ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(path.address());
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-------"));
            Server server = new Server(listener, commands, log, onFailure);
            server.threads.execute(() -> server.accept(listener));
            return server;
        } catch (IOException | UnsupportedOperationException refusal) {
            log.accept("searches will not go through the worker: " + RekalException.reason(refusal));
            return new Server(null, commands, log, onFailure);
        }
    }

    private void accept(ServerSocketChannel from) {
        SocketChannel connection;
        try {
            connection = from.accept();
        } catch (ClosedChannelException _) {
            // The worker is leaving.
            return;
        } catch (IOException cause) {
            throw RekalException.cannot("accept a request", cause);
        }
        try (connection) {
            // This thread answers while another accepts, so that the caller does not wait for a thread to start.
            threads.execute(() -> accept(from));
            answer(new BufferedInputStream(Channels.newInputStream(connection)), Channels.newOutputStream(connection));
        } catch (IOException | RuntimeException failure) {
            log.accept("a request got no answer: " + RekalException.reason(failure));
        }
    }

    private void answer(InputStream in, OutputStream out) throws IOException {
        Matcher length = LENGTH.matcher(head(in));
        Optional<byte[]> body = length.find() && Integer.parseInt(length.group(1)) <= MAX_BODY
                ? commands.apply(Request.parse(in.readNBytes(Integer.parseInt(length.group(1)))))
                        .map(Reply::bytes)
                : Optional.empty();
        byte[] bytes = body.orElse(new byte[0]);
        ByteArrayOutputStream response = new ByteArrayOutputStream();
        response.writeBytes(("HTTP/1.0 " + (body.isPresent() ? "200 OK" : "409 Conflict") + "\r\nContent-Length: "
                        + bytes.length + "\r\n\r\n")
                .getBytes(UTF_8));
        response.writeBytes(bytes);
        response.writeTo(out);
    }

    private static String head(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        for (int c = in.read(); c >= 0 && head.length() < MAX_HEAD; c = in.read()) {
            head.append((char) c);
            if (c == '\n' && head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) >= 0) {
                break;
            }
        }
        return head.toString();
    }

    /** Answers a request that arrived elsewhere as one of its own, which {@link #close} waits for. */
    Optional<Reply> take(Request request) {
        try {
            return CompletableFuture.supplyAsync(() -> commands.apply(request), threads)
                    .join();
        } catch (RejectedExecutionException _) {
            // The worker is leaving.
            return Optional.empty();
        }
    }

    boolean isListening() {
        return listener != null && listener.isOpen();
    }

    void stopListening() {
        try {
            if (listener != null) {
                listener.close();
            }
        } catch (IOException failure) {
            log.accept("cannot stop listening: " + RekalException.reason(failure));
        }
    }

    /** Takes no more requests, and answers those that it has. */
    @Override
    public void close() {
        stopListening();
        threads.shutdown();
        try {
            threads.awaitTermination(LAST_ANSWERS.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
