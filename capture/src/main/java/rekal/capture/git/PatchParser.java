package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what {@code git diff-tree --raw --patch} prints with {@link #FORMAT}. */
final class PatchParser {
    static final String FORMAT = "--format=%x01%H %at %ct%n%an <%ae>%n%s%n%b%n%x02";

    /** What a commit has beyond so many lines is generated or vendored. */
    private static final int MAX_LINES = 200_000;

    private static final Pattern NUMSTAT = Pattern.compile("[-\\d]+\t[-\\d]+\t");

    private final InputStream in;
    private final int mostFiles;
    private final UnaryOperator<String> form;
    private final byte[] buffer = new byte[64 << 10];
    private final ByteArrayOutputStream carried = new ByteArrayOutputStream();
    private int at;
    private int filled;
    private @Nullable String line;

    PatchParser(InputStream in, int mostFiles, UnaryOperator<String> form) throws IOException {
        this.form = form;
        this.mostFiles = mostFiles;
        this.in = in;
        advance();
    }

    /** Null at the end. */
    @Nullable
    Patch next() throws IOException {
        if (line == null) {
            return null;
        }
        List<String> header = List.of(take().substring(1).split(" "));
        String author = take();
        String subject = take();
        StringBuilder body = new StringBuilder();
        for (String text = take(); line != null && !text.equals("\u0002"); text = take()) {
            body.append(text).append('\n');
        }
        return new Patch(
                header.get(0),
                millis(header.get(1)),
                millis(header.get(2)),
                author,
                subject,
                body.toString(),
                false,
                files());
    }

    /** git prints nothing for a date that it cannot read. */
    private static long millis(String seconds) {
        return seconds.matches("\\d{1,15}") ? Long.parseLong(seconds) * 1000 : 0;
    }

    private List<Patch.FilePatch> files() throws IOException {
        Map<String, Patch.FilePatch> files = new LinkedHashMap<>();
        Deque<String> uncounted = new ArrayDeque<>();
        Patch.FilePatch file = null;
        boolean inHunks = false;
        // A hunk has a column of marks for each parent.
        int parents = 1;
        for (int count = 0; line != null && !line.startsWith("\u0001"); count++) {
            String text = take();
            if (text.startsWith("diff --cc ")) {
                String path = Git.unquote(text.substring("diff --cc ".length()));
                files.put(path, new Patch.FilePatch(path, path, new ArrayList<>(), new ArrayList<>(), -1, -1));
                inHunks = false;
            } else if (text.startsWith("diff --git ")) {
                inHunks = false;
            } else if (inHunks) {
                if (file != null && count < MAX_LINES) {
                    add(text, parents, file);
                }
            } else if (text.startsWith("::")) {
                parents = text.lastIndexOf(':', text.indexOf(' ')) + 1;
            } else if (text.startsWith(":")) {
                List<String> fields = List.of(text.split("\t"));
                String path = Git.unquote(fields.getLast());
                files.put(
                        path,
                        new Patch.FilePatch(
                                path, Git.unquote(fields.get(1)), new ArrayList<>(), new ArrayList<>(), -1, -1));
                uncounted.add(path);
                if (files.size() > mostFiles) {
                    throw new History.HugeCommit();
                }
            } else if (!uncounted.isEmpty() && NUMSTAT.matcher(text).lookingAt()) {
                // These lines come in the order of the raw ones. A binary file has dashes.
                String[] counts = text.replace('-', '0').split("\t", 3);
                files.computeIfPresent(
                        uncounted.remove(),
                        (path, raw) -> new Patch.FilePatch(
                                path,
                                raw.oldPath(),
                                raw.added(),
                                raw.removed(),
                                Integer.parseInt(counts[0]),
                                Integer.parseInt(counts[1])));
            } else if ((text.startsWith("--- ") || text.startsWith("+++ ")) && !text.endsWith(" /dev/null")) {
                file = files.get(
                        Git.unquote(text.substring(4).replace("\t", "")).substring(2));
            } else {
                inHunks = text.startsWith("@@");
            }
        }
        return List.copyOf(files.values());
    }

    private void add(String marked, int parents, Patch.FilePatch file) {
        boolean added = marked.startsWith("+".repeat(parents));
        if (added || marked.startsWith("-".repeat(parents))) {
            String text = form.apply(marked).substring(parents);
            if (!text.isBlank()) {
                (added ? file.added() : file.removed()).add(text);
            }
        }
    }

    private String take() throws IOException {
        String taken = requireNonNullElse(line, "");
        advance();
        return taken;
    }

    /** Only a line feed ends a line: a file may hold a lone carriage return. */
    private void advance() throws IOException {
        carried.reset();
        while (true) {
            int start = at;
            while (at < filled && buffer[at] != '\n') {
                at++;
            }
            carried.write(buffer, start, at - start);
            if (at++ < filled) {
                line = carried.toString(UTF_8);
                return;
            }
            at = 0;
            filled = in.read(buffer);
            if (filled < 0) {
                line = null;
                return;
            }
        }
    }
}
