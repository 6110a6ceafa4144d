package rekal.models.hub;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import rekal.models.ModelException;
import rekal.models.ModelSpec;

/** Fetches one pinned file, going on from where an earlier attempt stopped. */
final class Download {
    private static final int MAX_REDIRECTS = 10;
    private static final int MAX_RETRIES = 5;

    /** The hub counts requests in windows of five minutes. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private static final int TOO_MANY_REQUESTS = 429;
    private static final int RANGE_NOT_SATISFIABLE = 416;

    /** An answer that may be different later. */
    private static final class TryLater extends IOException {
        private final @Nullable Duration asked;

        TryLater(String message, @Nullable Duration asked) {
            super(message);
            this.asked = asked;
        }

        static TryLater of(int status, RetryHeaders headers) {
            Duration asked = headers.askedWait().orElse(null);
            String answer = "the hub answered " + status + (status == TOO_MANY_REQUESTS ? " (too many requests)" : "");
            return new TryLater(
                    asked != null && isTooLong(asked)
                            ? answer + ", and asks for a wait of " + asked.toMinutes() + " minutes"
                            : answer,
                    asked);
        }
    }

    private final HubConnections connections;
    private final URI address;
    private final ModelSpec.Pinned file;
    private final Path partial;
    private final LongConsumer progress;
    private final Consumer<String> notices;

    Download(
            HubConnections connections,
            URI address,
            ModelSpec.Pinned file,
            Path partial,
            LongConsumer progress,
            Consumer<String> notices) {
        this.connections = connections;
        this.address = address;
        this.file = file;
        this.partial = partial;
        this.progress = progress;
        this.notices = notices;
    }

    /** Returns with the whole, checked file at the partial path. */
    void run(Duration firstWait) throws IOException {
        boolean resumed = Files.exists(partial);
        fetchWithRetries(firstWait);
        if (resumed && !file.matches(partial)) {
            // The bytes of the earlier attempt may be the bad ones.
            Files.delete(partial);
            fetchWithRetries(firstWait);
        }
        if (!file.matches(partial)) {
            Files.delete(partial);
            throw new ModelException(
                    file.path() + " from " + address.getHost() + " fails its checksum, and was discarded.");
        }
    }

    private void fetchWithRetries(Duration firstWait) throws IOException {
        RetryPolicy<Void> policy = RetryPolicy.<Void>builder()
                .handle(IOException.class)
                .abortOn(List.of(
                        UnknownHostException.class,
                        ConnectException.class,
                        SSLHandshakeException.class,
                        FileSystemException.class))
                .abortOn(failure -> failure instanceof TryLater later && later.asked != null && isTooLong(later.asked))
                .withMaxRetries(MAX_RETRIES)
                // The server rounds its seconds, so a little is added.
                .withDelayFn(attempt -> attempt.getLastException() instanceof TryLater later && later.asked != null
                        ? later.asked.plus(firstWait)
                        : firstWait.multipliedBy(1L << (attempt.getAttemptCount() - 1)))
                .onRetryScheduled(
                        retry -> notices.accept(retry.getLastException().getMessage() + "; trying again in "
                                + retry.getDelay().toSeconds() + " s."))
                .build();
        try {
            Failsafe.with(policy).run(this::fetch);
        } catch (FailsafeException failure) {
            throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
        }
    }

    private static boolean isTooLong(Duration wait) {
        return wait.compareTo(LONGEST_WAIT) > 0;
    }

    private void fetch() throws IOException {
        long have = Files.exists(partial) ? Files.size(partial) : 0;
        URI at = address;
        for (int redirects = 0; have < file.size(); redirects++) {
            HttpURLConnection connection = connections.open(at);
            try {
                if (have > 0) {
                    connection.setRequestProperty("Range", "bytes=" + have + "-");
                }
                int status = connection.getResponseCode();
                String location = connection.getHeaderField("Location");
                if (status / 100 != 3 || location == null || redirects == MAX_REDIRECTS) {
                    receive(connection, status, have);
                    return;
                }
                at = at.resolve(location);
                if (at.getHost() == null || !at.getScheme().startsWith("http")) {
                    throw new ModelException(address.getHost() + " redirects to an address that is not on the web.");
                }
            } finally {
                connection.disconnect();
            }
        }
    }

    private void receive(HttpURLConnection connection, int status, long have) throws IOException {
        if (status == RANGE_NOT_SATISFIABLE) {
            Files.deleteIfExists(partial);
        }
        if (status == TOO_MANY_REQUESTS || status == RANGE_NOT_SATISFIABLE || status >= 500) {
            throw TryLater.of(status, new RetryHeaders(connection.getHeaderFields()));
        }
        if (status == HttpURLConnection.HTTP_PROXY_AUTH) {
            throw new ModelException(
                    "the proxy wants a login. Give it as http://USER:PASSWORD@HOST:PORT in HTTPS_PROXY.");
        }
        if (status / 100 != 2) {
            throw new RefusedException(address.getHost() + " answered " + status);
        }
        boolean appends = status == HttpURLConnection.HTTP_PARTIAL;
        long size = appends ? have : 0;
        try (InputStream input = connection.getInputStream();
                OutputStream output = Files.newOutputStream(
                        partial,
                        StandardOpenOption.CREATE,
                        appends ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING)) {
            long promised = size + connection.getContentLengthLong();
            byte[] buffer = new byte[64 << 10];
            for (int count = input.read(buffer); count >= 0 && size <= file.size(); count = input.read(buffer)) {
                output.write(buffer, 0, count);
                size += count;
                progress.accept(size);
            }
            if (size < Math.min(promised, file.size())) {
                throw new EOFException("the connection closed early");
            }
        }
    }
}
