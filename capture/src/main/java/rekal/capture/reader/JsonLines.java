package rekal.capture.reader;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;

/** Streams the records of a JSON Lines file, plain or compressed, from where the last reading stopped. */
public final class JsonLines {
    /** The longest line that is read. */
    public static final int MAX_LINE_BYTES = 128 << 20;

    private static final int BUFFER_BYTES = 64 << 10;

    private final RecordParser parser;
    private final EventSink sink;
    private final Tally tally;
    private long offset;
    private int damaged;
    private int oversized;

    private JsonLines(Position from, Function<Json, RecordParser> parsers, EventSink sink) {
        this.parser = parsers.apply(from.cursor().get("state"));
        this.sink = sink;
        this.tally = new Tally(from.cursor());
        this.offset = from.cursor().number("offset");
        this.damaged = from.damaged();
        this.oversized = from.oversized();
    }

    /** Reads a file with a parser made from its saved state, which is absent at the start. */
    public static Position read(Path file, Position from, Function<Json, RecordParser> parsers, EventSink sink)
            throws IOException {
        boolean compressed = file.getFileName().toString().endsWith(".zst");
        try (HashedInput input = new HashedInput(file)) {
            boolean samePrefix = from.byteSize() > 0 && input.startsWith(from.byteSize(), from.fileHash());
            if (samePrefix && input.isExhausted() && from.cursor().isPresent()) {
                return from;
            }
            boolean resumes = samePrefix && !compressed && from.cursor().isPresent();
            JsonLines lines = new JsonLines(resumes ? from : Position.START, parsers, sink);
            if (!resumes) {
                input.restart();
            }
            input.seek(lines.offset);
            if (compressed) {
                // Continuous: a frame that is still being written gives what it has so far.
                try (InputStream plain = new ZstdInputStreamNoFinalizer(input).setContinuous(true)) {
                    lines.split(plain);
                }
            } else {
                lines.split(input);
            }
            Json cursor = new Json(
                    Json.object("offset", lines.offset, "state", lines.parser.state(), "tally", lines.tally.state()));
            return new Position(input.hashedBytes(), input.finish(), cursor, lines.damaged, lines.oversized);
        }
    }

    private void split(InputStream input) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        int start = 0;
        int filled = 0;
        long dropped = 0;
        while (!sink.hasEnough()) {
            if (filled == buffer.length) {
                if (start > 0) {
                    System.arraycopy(buffer, start, buffer, 0, filled - start);
                    filled -= start;
                    start = 0;
                } else if (buffer.length > MAX_LINE_BYTES) {
                    dropped += filled;
                    filled = 0;
                } else {
                    buffer = Arrays.copyOf(buffer, Math.min(buffer.length * 2, MAX_LINE_BYTES + 1));
                }
            }
            int count = input.read(buffer, filled, Math.min(buffer.length - filled, BUFFER_BYTES));
            if (count <= 0) {
                if (dropped == 0 && filled > start) {
                    lastLine(buffer, start, filled);
                }
                return;
            }
            int end = newline(buffer, filled, filled + count);
            filled += count;
            while (end >= 0 && !sink.hasEnough()) {
                if (dropped > 0) {
                    oversized++;
                } else {
                    line(buffer, start, end);
                }
                offset += dropped + end + 1 - start;
                dropped = 0;
                start = end + 1;
                end = newline(buffer, start, filled);
            }
        }
    }

    /** Gives the records of some bytes to an action, until there have been enough. Returns how many lines were damaged. */
    static int each(byte[] bytes, Projection fields, Consumer<Json> action, BooleanSupplier enough) {
        int damaged = 0;
        for (int start = 0; start < bytes.length && !enough.getAsBoolean(); ) {
            int newline = newline(bytes, start, bytes.length);
            int end = newline < 0 ? bytes.length : newline;
            JsonLine line = JsonLine.parse(bytes, start, end, fields);
            line.records().forEach(action);
            damaged += line.damaged() ? 1 : 0;
            start = end + 1;
        }
        return damaged;
    }

    private void parse(Json record) {
        tally.add(parser.kindOf(record));
        parser.accept(record);
    }

    private static int newline(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == '\n') {
                return at;
            }
        }
        return -1;
    }

    private void line(byte[] bytes, int from, int to) {
        JsonLine line = JsonLine.parse(bytes, from, to, parser.fields());
        line.records().forEach(this::parse);
        if (line.damaged()) {
            damaged++;
            tally.add(Tally.Kind.UNKNOWN);
        }
    }

    /** A line with no end may be half written, so it counts only if it is whole. */
    private void lastLine(byte[] bytes, int from, int to) {
        JsonLine line = JsonLine.parse(bytes, from, to, parser.fields());
        if (!line.damaged() && !line.records().isEmpty()) {
            line.records().forEach(this::parse);
            offset += to - from;
        } else if (offset == 0 && bytes[from] == '[') {
            // A transcript that has become one array.
            tally.add(Tally.Kind.UNKNOWN);
        }
    }
}
