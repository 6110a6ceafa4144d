package rekal.index.link;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rekal.capture.git.Patch;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;

/**
 * The forms in which an agent may have written a line that a file now has. A formatter swaps quotes, and adds or drops
 * a closing semicolon or comma. A notebook keeps its code in JSON strings. An editor adds or drops a byte order mark.
 * The ledger has only the hash of what was written, so the file's line is varied until a hash matches.
 *
 * <p>Lines here are without white space.
 */
public final class LineVariants {
    private static final String NOTEBOOK_SOURCE = "\"source\":";
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private LineVariants() {}

    /** A line without its byte order mark, if it has one. */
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
            String toggled = closed ? open : open + ";";
            return open.isEmpty() ? List.of(line) : List.of(line, toggled, BYTE_ORDER_MARK + line);
        }
        List<String> variants = new ArrayList<>(7);
        for (String quoted : List.of(open, open.replace('"', '\''), open.replace('\'', '"'))) {
            if (variants.isEmpty() || !quoted.equals(open)) {
                variants.add(quoted + line.substring(open.length()));
                variants.add(closed ? quoted : quoted + ";");
            }
        }
        variants.add(BYTE_ORDER_MARK + line);
        return variants;
    }

    /** As {@link #find}, but the line itself if no variant was written. */
    private static String among(LongHashSet written, String line) {
        return written.isEmpty() ? line : find(written, line).orElse(line);
    }

    /** The first variant of a line whose hash is among the written ones. */
    static Optional<String> find(LongHashSet written, String line) {
        if (written.contains(Hashes.text(line))) {
            return Optional.of(line);
        }
        List<String> variants = of(line);
        for (String variant : variants.subList(1, variants.size())) {
            if (written.contains(Hashes.text(variant))) {
                return Optional.of(variant);
            }
        }
        return Optional.empty();
    }

    /** A file's change, with its lines as they were written. Of a notebook, only the code and what was written count. */
    static Patch.FilePatch asWritten(Patch.FilePatch file, LongHashSet written) {
        UnaryOperator<List<String>> asWritten = lines -> lines.stream()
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
                        asWritten.apply(file.added()),
                        asWritten.apply(file.removed()),
                        file.insertions(),
                        file.deletions());
    }
}
