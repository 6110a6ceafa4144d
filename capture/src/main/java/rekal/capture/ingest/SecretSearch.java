package rekal.capture.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Limit;
import rekal.capture.git.Git;
import rekal.capture.json.JsonText;
import rekal.capture.reader.ImportBytes;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Sqlite;

/** Looks for a secret in the agents' own files, of any size, plain, compressed or a database. */
public final class SecretSearch {
    private static final int BUFFER_BYTES = 1 << 20;

    private final List<String> spellings;

    public SecretSearch(String secret) {
        // JSON escapes it, JSON within JSON does so again, and some writers escape all that is not plain ASCII.
        String once = inJson(secret);
        String ascii = escaped(once, c -> c > 127);
        spellings = Stream.of(
                        secret,
                        once,
                        inJson(once),
                        ascii,
                        inJson(ascii),
                        escaped(once, c -> "<>&".indexOf(c) >= 0),
                        once.replace("/", "\\/"))
                .distinct()
                .toList();
    }

    private static String inJson(String text) {
        String quoted = JsonText.write(text);
        return quoted.substring(1, quoted.length() - 1);
    }

    private static String escaped(String text, IntPredicate which) {
        return text.chars()
                .mapToObj(c -> which.test(c) ? "\\u" + HexFormat.of().toHexDigits((char) c) : Character.toString(c))
                .collect(Collectors.joining());
    }

    /** Fails if the file cannot be searched to its end. */
    public boolean isIn(Path file) throws IOException {
        if (isInBytesOf(file)) {
            return true;
        }
        if (!Sqlite.isDatabase(file)) {
            return false;
        }
        // Its log has rows that were deleted too, and a long value is cut into pages.
        Path log = file.resolveSibling(file.getFileName() + "-wal");
        return (Files.exists(log) && isInBytesOf(log))
                || Sqlite.read(file, database -> {
                    for (String spelling : spellings) {
                        if (database.holds(spelling)) {
                            return true;
                        }
                    }
                    return false;
                });
    }

    private boolean isInBytesOf(Path file) throws IOException {
        List<String> needles = spellings.stream().map(Git::bytesOf).toList();
        int overlap = needles.stream().mapToInt(String::length).max().orElseThrow();
        try (InputStream input = ImportBytes.of(file).open()) {
            String window = "";
            long length = 0;
            for (byte[] bytes = input.readNBytes(BUFFER_BYTES);
                    bytes.length > 0;
                    bytes = input.readNBytes(BUFFER_BYTES)) {
                length += JsonLines.isCompressed(file) ? bytes.length : 0;
                Limit.TRANSCRIPT.check(length);
                window = window.substring(Math.max(0, window.length() - overlap)) + new String(bytes, ISO_8859_1);
                if (needles.stream().anyMatch(window::contains)) {
                    return true;
                }
            }
            return false;
        }
    }
}
