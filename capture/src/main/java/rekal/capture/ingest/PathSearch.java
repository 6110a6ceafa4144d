package rekal.capture.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.reader.JsonLines;

/** Tells from its bytes whether another project's transcript may name a file of this repository. That is far cheaper than parsing it. */
final class PathSearch {
    private static final int CHUNK = 256 << 10;

    /** More than the longest spelling, so that none is missed where it crosses the end of a chunk or of an earlier search. */
    private static final int OVERLAP = 4096;

    private final Places places;
    private final byte[] buffer = new byte[CHUNK];

    PathSearch(Places places) {
        this.places = places;
    }

    /** Whether a transcript can be searched. One in a database, or a compressed one, cannot. */
    static boolean isPlain(Transcript transcript) {
        return Files.isRegularFile(transcript.path()) && !JsonLines.isCompressed(transcript.path());
    }

    /** Skips the bytes that were searched before. True for a transcript that cannot be searched, unless it is older than the repository. */
    boolean mayNameRepository(Transcript transcript, long searched) throws IOException {
        if (!isPlain(transcript)) {
            return places.periods().stream()
                    .anyMatch(period -> transcript.modified().isAfter(period.from()));
        }
        List<Path> roots = roots(transcript.file().created());
        List<String> spellings =
                roots.stream().flatMap(PathSearch::spellings).distinct().toList();
        try (RandomAccessFile file = new RandomAccessFile(transcript.path().toFile(), "r")) {
            for (long at = Math.max(0, searched - OVERLAP); at < file.length(); at += CHUNK - OVERLAP) {
                file.seek(at);
                String chunk = new String(buffer, 0, Math.max(0, file.read(buffer)), ISO_8859_1);
                if (spellings.stream().anyMatch(chunk::contains)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The work trees that a transcript can have edited, without those that lie in another. */
    private List<Path> roots(Instant created) {
        List<Path> roots = places.periods().stream()
                .filter(period -> !period.until().isBefore(created))
                .map(PathHistory.Period::path)
                .toList();
        return roots.stream()
                .filter(root -> roots.stream().noneMatch(other -> root.startsWith(other) && !root.equals(other)))
                .toList();
    }

    /** Any path into the folder, absolute or relative, contains one of these texts. Each character stands for a byte. */
    private static Stream<String> spellings(Path root) {
        int count = root.getNameCount();
        String end =
                count < 2 ? root.toString() : root.subpath(count - 2, count).toString();
        // JSON and URLs may escape other characters, so then the longest stretch without them must do.
        Stream<String> unescaped = end.matches("[\\w./-]+")
                ? Stream.empty()
                : Stream.of(root.toString().split("[^\\w./-]+")).max(Comparator.comparingInt(String::length)).stream();
        return Stream.concat(Stream.of(end, "../" + root.getFileName(), "~/" + root.getFileName()), unescaped)
                .map(text -> new String(text.getBytes(UTF_8), ISO_8859_1));
    }
}
