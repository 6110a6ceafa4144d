package rekal.capture.reader;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;

/** Streams the records of a JSON Lines file, plain or compressed, from where the last reading stopped. */
public final class JsonLines {
    /** The longest line that is read. */
    public static final int MAX_LINE_BYTES = (int) Limit.RECORD.most();

    private static final int BUFFER_BYTES = 64 << 10;

    /** Of a file that is too large, so much is read: enough to tell whose it is. */
    private static final int HEAD_BYTES = 1 << 20;

    private final RecordParser parser;
    private final BooleanSupplier enough;
    private final RecordCounts recordCounts;
    private final DriftCounts drift;
    private final Projection fields;
    private final Set<Limit> exceeded = EnumSet.noneOf(Limit.class);
    private long offset;
    private long lastOffset = Long.MAX_VALUE;
    private long lines;
    private int mostDamaged = Integer.MAX_VALUE;
    private boolean countsDrift;
    private int damaged;
    private int oversized;

    private JsonLines(Position from, RecordParser parser, BooleanSupplier enough) {
        this.parser = parser;
        this.enough = enough;
        this.recordCounts = new RecordCounts(from.cursor());
        this.drift = new DriftCounts(parser, from.cursor());
        this.fields = drift.fields();
        this.offset = from.cursor().number("offset");
        this.damaged = from.damaged();
        this.oversized = from.oversized();
    }

    /**
     * Reads a file with a parser made from its saved state, which is absent at the start.
     *
     * @throws Limit.Exceeded if the file as a whole is too large. A record that is too large is skipped, and counted
     */
    public static Position read(Path file, Position from, Function<Json, RecordParser> parsers, EventSink sink)
            throws IOException {
        boolean compressed = isCompressed(file);
        try (HashedInput input = new HashedInput(file)) {
            boolean samePrefix = from.byteSize() > 0 && input.startsWith(from.byteSize(), from.fileHash());
            if (samePrefix && input.isExhausted() && from.cursor().isPresent()) {
                return from;
            }
            boolean resumes = samePrefix && !compressed && from.cursor().isPresent();
            Position start = resumes ? from : Position.START;
            JsonLines lines = new JsonLines(start, parsers.apply(start.cursor().get("state")), sink::hasEnough);
            lines.countsDrift = true;
            if (!resumes) {
                input.restart();
            }
            input.seek(lines.offset);
            long most = Files.size(file) > Limit.TRANSCRIPT.most() ? HEAD_BYTES : Limit.TRANSCRIPT.most();
            if (compressed) {
                // Continuous: a frame that is still being written gives what it has so far.
                try (InputStream plain = new ZstdInputStreamNoFinalizer(input).setContinuous(true)) {
                    lines.split(plain, most, false);
                }
            } else {
                lines.split(input, most, false);
            }
            Json cursor = new Json(Json.object(
                    "offset", lines.offset, "state", lines.parser.state(), "tally", lines.recordCounts.state()));
            return lines.drift
                    .savedIn(new Position(input.hashedBytes(), input.finish(), cursor, lines.damaged, lines.oversized))
                    .noting(start.exceeded())
                    .noting(lines.exceeded);
        }
    }

    /** Gives a parser the records in the first bytes of a file. Of a compressed one, the unpacked bytes count. */
    public static void readStart(Path file, long bytes, RecordParser parser) throws IOException {
        JsonLines lines = new JsonLines(Position.START, parser, () -> false);
        lines.lastOffset = bytes;
        try (InputStream input = Files.newInputStream(file);
                InputStream plain = isCompressed(file) ? new ZstdInputStreamNoFinalizer(input) : input) {
            lines.split(plain, Limit.TRANSCRIPT.most(), false);
        }
    }

    /** Whether the reading that gave a position stopped before a line that is still being written. */
    public static boolean endsInHalfALine(Position position) {
        return position.cursor().number("offset") < position.byteSize();
    }

    public static boolean isCompressed(Path file) {
        return file.getFileName().toString().endsWith(".zst");
    }

    /** Reads a stream that nobody is still writing, until there has been enough or too much damage. The position tells only what was skipped. */
    static Position readWhole(InputStream input, RecordParser parser, BooleanSupplier enough, int mostDamaged)
            throws IOException {
        JsonLines lines = new JsonLines(Position.START, parser, enough);
        lines.mostDamaged = mostDamaged;
        lines.split(input, Limit.TRANSCRIPT.most(), true);
        return new Position(lines.offset, "", new Json(Map.of()), lines.damaged, lines.oversized)
                .noting(lines.exceeded);
    }

    private boolean hasEnough() {
        return offset >= lastOffset || damaged > mostDamaged || enough.getAsBoolean();
    }

    private void split(InputStream input, long most, boolean finished) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        int start = 0;
        int filled = 0;
        long dropped = 0;
        for (long read = 0; !hasEnough(); ) {
            if (read > most) {
                throw new Limit.Exceeded(Limit.TRANSCRIPT);
            }
            if (filled == buffer.length) {
                if (start > 0) {
                    System.arraycopy(buffer, start, buffer, 0, filled - start);
                    filled -= start;
                    start = 0;
                } else if (buffer.length > MAX_LINE_BYTES) {
                    dropped += filled;
                    filled = 0;
                } else {
                    buffer = Arrays.copyOf(
                            buffer, buffer.length * 2 < MAX_LINE_BYTES ? buffer.length * 2 : MAX_LINE_BYTES + 1);
                }
            }
            int count = input.read(buffer, filled, Math.min(buffer.length - filled, BUFFER_BYTES));
            if (count <= 0) {
                if (dropped > 0) {
                    // It is counted once it ends, but is known to be too long already.
                    exceeded.add(Limit.RECORD);
                    recordCounts.add(RecordCounts.Kind.UNKNOWN);
                } else if (filled > start && finished) {
                    line(buffer, start, filled);
                } else if (filled > start) {
                    lastLine(buffer, start, filled);
                }
                return;
            }
            read += count;
            int end = newline(buffer, filled, filled + count);
            filled += count;
            while (end >= 0 && !hasEnough()) {
                if (dropped > 0) {
                    skip(Limit.RECORD);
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

    private void skip(Limit limit) {
        oversized++;
        exceeded.add(limit);
    }

    private void parse(JsonLine line, byte[] bytes, int from, int to) {
        if (countsDrift) {
            drift.count(
                    line.records(),
                    () -> JsonLine.parse(bytes, from, to, Projection.ALL).records());
        }
        for (Json record : line.records()) {
            recordCounts.add(parser.kindOf(record));
            parser.accept(record);
        }
    }

    /** The installed program names this method in {@code hashing.json}, to have it optimised. */
    private static int newline(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == '\n') {
                return at;
            }
        }
        return -1;
    }

    private void line(byte[] bytes, int from, int to) {
        Limit.LINES.check(++lines);
        JsonLine line;
        try {
            line = JsonLine.parse(bytes, from, to, fields);
        } catch (Limit.Exceeded past) {
            skip(past.limit());
            return;
        }
        parse(line, bytes, from, to);
        if (line.damaged()) {
            damaged++;
            recordCounts.add(RecordCounts.Kind.UNKNOWN);
        }
    }

    /** A line with no end may be half written, so it counts only if it is whole. */
    private void lastLine(byte[] bytes, int from, int to) {
        JsonLine line;
        try {
            line = JsonLine.parse(bytes, from, to, fields);
        } catch (Limit.Exceeded past) {
            exceeded.add(past.limit());
            return;
        }
        if (!line.damaged() && !line.records().isEmpty()) {
            parse(line, bytes, from, to);
            offset += to - from;
        } else if (offset == 0 && bytes[from] == '[') {
            // A transcript that has become one array.
            recordCounts.add(RecordCounts.Kind.UNKNOWN);
        }
    }
}
