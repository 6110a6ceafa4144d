package rekal.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/**
 * Hands the SDK one request at a time. Its transport stops for good at a line that is no message, loses answers that are ready at
 * the same moment, and drops those still owed at the end of input.
 */
final class ClientStreams {
    private static final int PATIENCE_SECONDS = 120;
    private static final int PARSE_ERROR = -32700;
    private static final int INVALID_REQUEST = -32600;

    private final BufferedReader lines;
    private final OutputStream out;
    private final Semaphore answered = new Semaphore(0);
    private final CountDownLatch ended = new CountDownLatch(1);
    private boolean owed;
    private boolean initialized;

    private record ErrorBody(int code, String message) {}

    private record ErrorResponse(String jsonrpc, @Nullable Object id, ErrorBody error) {}

    ClientStreams(InputStream in, OutputStream out) {
        lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        this.out = out;
    }

    InputStream input() {
        return new InputStream() {
            private InputStream message = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (message.available() == 0) {
                    message = new ByteArrayInputStream(next().getBytes(UTF_8));
                }
                return message.read(bytes, offset, length);
            }
        };
    }

    /** The next message, once the last has been answered. Empty at the end. */
    private String next() {
        try {
            if (owed) {
                boolean _ = answered.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS);
            }
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Json message = JsonText.parse(line);
                Object id = message.get("id").value();
                String method = message.text("method");
                initialized |= method.equals("notifications/initialized");
                if (method.isEmpty()
                        || !message.text("jsonrpc").equals("2.0")
                        || !(id == null || id instanceof String || id instanceof Integer || id instanceof Long)) {
                    if (!line.isBlank()) {
                        refuse(null, PARSE_ERROR, "not a JSON-RPC request");
                    }
                } else if (id != null && !initialized && method.startsWith("tools/")) {
                    // The SDK would hold it until the session is initialized.
                    refuse(id, INVALID_REQUEST, "send initialize and notifications/initialized first");
                } else {
                    owed = id != null;
                    answered.drainPermits();
                    return line + "\n";
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException _) {
            // The client is gone.
        }
        owed = false;
        ended.countDown();
        return "";
    }

    private void refuse(@Nullable Object id, int code, String reason) throws IOException {
        out.write((JsonText.write(new ErrorResponse("2.0", id, new ErrorBody(code, reason))) + "\n").getBytes(UTF_8));
        out.flush();
    }

    OutputStream output() {
        return new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void flush() throws IOException {
                out.flush();
                answered.release();
            }
        };
    }

    void awaitEnd() throws InterruptedException {
        ended.await();
    }
}
