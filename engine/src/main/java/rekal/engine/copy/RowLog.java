package rekal.engine.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import rekal.capture.IoSteps;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.RecordCodec;
import rekal.capture.ledger.Table;
import rekal.capture.store.SafeFiles;

/** A file of rows that grows at its end. It is a series of frames, each a gzip member that can be used without the others. */
public record RowLog(Path file) {
    /**
     * Some rows, after those of the sessions that they belong to.
     *
     * @param borrowed whether they came from the copy of a clone that still existed
     */
    public record Frame(boolean borrowed, List<LedgerRow> rows) {
        Frame map(UnaryOperator<LedgerRow> change) {
            return new Frame(borrowed, rows.stream().map(change).toList());
        }
    }

    /** Passes some frames, each time it is asked. */
    interface Source {
        void forEach(Consumer<Frame> writer);
    }

    /** A buffer cannot span a file of any size, and no frame is as large as this. */
    private static final int WINDOW = 1 << 30;

    /** Passes each frame that is whole, oldest first. Returns whether all were. */
    boolean read(Consumer<Frame> reader) {
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file)) {
            MemorySegment bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            boolean whole = true;
            for (long at = 0; at < bytes.byteSize(); ) {
                Optional<GzipMember> member = GzipMember.at(bytes.asSlice(at, Math.min(bytes.byteSize() - at, WINDOW))
                        .asByteBuffer());
                List<String> lines = member.map(found ->
                                new String(found.content(), UTF_8).lines().toList())
                        .orElse(List.of());
                if (lines.isEmpty()) {
                    // The next frame may start at any byte.
                    whole = false;
                    at++;
                } else {
                    Frame frame = decode(lines);
                    whole &= frame.rows().size() == lines.size() - 1;
                    reader.accept(frame);
                    at += member.orElseThrow().size();
                }
            }
            return whole;
        } catch (NoSuchFileException _) {
            return true;
        } catch (IOException cause) {
            throw RekalException.cannot("read " + file, cause);
        }
    }

    private static Frame decode(List<String> lines) {
        List<LedgerRow> rows = new ArrayList<>();
        Set<String> sessions = new HashSet<>(Set.of(""));
        for (String line : lines.subList(1, lines.size())) {
            try {
                LedgerRow row = RecordCodec.read(JsonText.parse(line));
                if (row.table() == Table.SESSION_RECORDS) {
                    sessions.add(row.sessionId());
                }
                if (sessions.contains(row.sessionId())) {
                    rows.add(row);
                }
            } catch (BadInput _) {
                // The caller sees that a row is missing, and the others are still of use.
            }
        }
        return new Frame(JsonText.parse(lines.getFirst()).get("borrowed").isTrue(), rows);
    }

    private static byte[] encode(Frame frame) throws IOException {
        StringBuilder lines = new StringBuilder(JsonText.write(Json.object("borrowed", frame.borrowed())));
        frame.rows().forEach(row -> lines.append('\n').append(JsonText.write(RecordCodec.write(row))));
        return GzipMember.compress(lines.append('\n').toString().getBytes(UTF_8));
    }

    /** If this is killed, the last frame may be torn. */
    void append(Source frames) {
        write(file, frames);
        SafeFiles.flush(file);
    }

    /** Replaces the file in one step. The frames may come from reading it. */
    void replace(Source frames) {
        deleteUnfinished();
        try {
            write(unfinished(), frames);
            SafeFiles.move(unfinished(), file);
        } finally {
            deleteUnfinished();
        }
    }

    /** Deletes what a {@link #replace} left that was killed. */
    void deleteUnfinished() {
        SafeFiles.delete(unfinished());
    }

    private Path unfinished() {
        return Path.of(file + ".new");
    }

    private static void write(Path target, Source frames) {
        try (OutputStream output = Channels.newOutputStream(FileChannel.open(
                target,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                PosixFilePermissions.asFileAttribute(CopyFolder.OWNER_ONLY)))) {
            frames.forEach(frame -> {
                try {
                    IoSteps.before(IoSteps.Step.WRITE, target);
                    output.write(encode(frame));
                } catch (IOException cause) {
                    throw RekalException.cannot("write " + target, cause);
                }
            });
        } catch (IOException cause) {
            throw RekalException.cannot("write " + target, cause);
        }
    }
}
