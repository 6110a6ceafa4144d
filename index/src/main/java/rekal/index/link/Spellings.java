package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.git.Patch;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;

/**
 * The ways in which an agent may have written a line that a file has. A formatter swaps quotes, and adds or drops a closing semicolon or
 * comma. A notebook keeps its code in JSON strings. The ledger has only the hash of what was written, so the file's line is varied.
 *
 * <p>All lines here are without white space.
 */
@API(status = INTERNAL)
public final class Spellings {
    private static final String NOTEBOOK_SOURCE = "\"source\":";

    private Spellings() {}

    /** The lines of code that a file's line stands for: itself, or in a notebook those of its string. */
    public static List<String> code(String path, String line) {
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

    /** A line as it is, and then as it may have been before a formatter. */
    static List<String> of(String line) {
        boolean closed = line.endsWith(";") || line.endsWith(",");
        String open = closed ? line.substring(0, line.length() - 1) : line;
        if (open.indexOf('"') < 0 && open.indexOf('\'') < 0) {
            return open.isEmpty() ? List.of(line) : List.of(line, closed ? open : open + ";");
        }
        List<String> spellings = new ArrayList<>(6);
        for (String quoted : List.of(open, open.replace('"', '\''), open.replace('\'', '"'))) {
            if (spellings.isEmpty() || !quoted.equals(open)) {
                spellings.add(quoted + line.substring(open.length()));
                spellings.add(closed ? quoted : quoted + ";");
            }
        }
        return spellings;
    }

    /** The spelling of a line that is among some written ones; the line itself if none is. */
    public static String among(LongHashSet written, String line) {
        return written.isEmpty() ? line : find(written, line).orElse(line);
    }

    /** The spelling of a line that is among some written ones. */
    public static Optional<String> find(LongHashSet written, String line) {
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
