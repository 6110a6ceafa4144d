package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.git.Patch;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;

/**
 * The ways in which an agent may have written a line that a file has. A formatter swaps quotes, and adds or drops a closing semicolon or
 * comma. A notebook keeps its code in JSON strings. An editor adds or drops a byte order mark.
 * The ledger has only the hash of what was written, so the file's line is varied.
 *
 * <p>Lines here are without white space.
 */
@API(status = INTERNAL)
public final class LineVariants {
    private static final String NOTEBOOK_SOURCE = "\"source\":";
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private LineVariants() {}

    /** Any line, without the byte order mark that a file's first may have. */
    public static String unmarked(String line) {
        return line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
    }

    /** The lines of code that a file's line stands for: itself, or in a notebook those of its string. */
    static List<String> code(String path, String marked) {
        String line = unmarked(marked);
        if (!path.endsWith(".ipynb")) {
            return List.of(line);
        }
        String string = line.replaceFirst("^" + NOTEBOOK_SOURCE + "\\[?", "").replaceFirst("]?,?$", "");
        String source = string.startsWith("\"")
                ? JsonText.parse("[" + string + "]").items().stream()
                        .map(Json::text)
                        .collect(Collectors.joining())
                : "";
        // An agent may also write the notebook's own text.
        return Stream.concat(source.lines().map(Hashes::dense).filter(code -> !code.isEmpty()), Stream.of(line))
                .toList();
    }

    /** The hashes of every way in which a file's line may have been written. This line may have white space. */
    public static LongStream hashes(String path, String line) {
        return code(path, Hashes.dense(line)).stream()
                .flatMap(code -> of(code).stream())
                .mapToLong(Hashes::text);
    }

    /** A file's line as some edits wrote it. Where it stands for several lines of code, the longest that was written counts. */
    public static String asWritten(String path, String line, LongHashSet written) {
        List<String> codes = code(path, line);
        return codes.size() == 1
                ? among(written, codes.getFirst())
                : codes.stream()
                        .map(code -> among(written, code))
                        .max(Comparator.<String, Boolean>comparing(code -> written.contains(Hashes.text(code)))
                                .thenComparingInt(String::length))
                        .orElseThrow();
    }

    /** A line of code as it is, and then as it may have been before a formatter or an editor. */
    static List<String> of(String line) {
        boolean closed = line.endsWith(";") || line.endsWith(",");
        String open = closed ? line.substring(0, line.length() - 1) : line;
        if (open.indexOf('"') < 0 && open.indexOf('\'') < 0) {
            return open.isEmpty() ? List.of(line) : List.of(line, closed ? open : open + ";", BYTE_ORDER_MARK + line);
        }
        List<String> spellings = new ArrayList<>(7);
        for (String quoted : List.of(open, open.replace('"', '\''), open.replace('\'', '"'))) {
            if (spellings.isEmpty() || !quoted.equals(open)) {
                spellings.add(quoted + line.substring(open.length()));
                spellings.add(closed ? quoted : quoted + ";");
            }
        }
        spellings.add(BYTE_ORDER_MARK + line);
        return spellings;
    }

    /** The spelling of a line that is among some written ones; the line itself if none is. */
    private static String among(LongHashSet written, String line) {
        return written.isEmpty() ? line : find(written, line).orElse(line);
    }

    /** The spelling of a line that is among some written ones. */
    static Optional<String> find(LongHashSet written, String line) {
        if (written.contains(Hashes.text(line))) {
            return Optional.of(line);
        }
        List<String> spellings = of(line);
        for (String spelling : spellings.subList(1, spellings.size())) {
            if (written.contains(Hashes.text(spelling))) {
                return Optional.of(spelling);
            }
        }
        return Optional.empty();
    }

    /** A file's change, with its lines as they were written. Of a notebook, only the code and what was written count. */
    static Patch.FilePatch asWritten(Patch.FilePatch file, LongHashSet written) {
        UnaryOperator<List<String>> respelt = lines -> lines.stream()
                .flatMap(line -> code(file.path(), line).stream()
                        .filter(code -> !file.path().endsWith(".ipynb")
                                || !code.equals(line)
                                || written.contains(Hashes.text(line))))
                .map(line -> among(written, line))
                .toList();
        return written.isEmpty()
                ? file
                : new Patch.FilePatch(
                        file.path(),
                        file.oldPath(),
                        respelt.apply(file.added()),
                        respelt.apply(file.removed()),
                        file.insertions(),
                        file.deletions());
    }
}
