package rekal.engine.source;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.capture.git.Git;

/**
 * One file's part of a unified diff, with the counts that git gives.
 *
 * @param path its name afterwards, or its last if it was deleted
 * @param remarks what became of the file as a whole, such as "deleted"
 * @param hasText whether it has lines afterwards, which a deleted file and a submodule do not
 * @param lines its hunks; where there are none, what git says instead, each line after a backslash
 */
public record FileDiff(String path, int added, int removed, List<String> remarks, boolean hasText, List<String> lines) {
    private static final String HEADER = "diff --git ";
    private static final String SUBMODULE_MODE = " 160000";

    /** In the order of the diff. */
    public static List<FileDiff> allIn(String patch) {
        // git tells a change of type, such as from a file to a link, in two parts.
        Map<String, FileDiff> files = new LinkedHashMap<>();
        Stream.of(("\n" + patch).split("\n" + HEADER))
                .skip(1)
                .map(part -> of(List.of(part.split("\n"))))
                .forEach(file -> files.merge(file.path(), file, FileDiff::followedBy));
        return List.copyOf(files.values());
    }

    private static FileDiff of(List<String> part) {
        List<String> header =
                part.stream().takeWhile(line -> !line.startsWith("@@")).toList();
        List<String> hunks = part.subList(header.size(), part.size());
        return new FileDiff(
                pathIn(header),
                (int) hunks.stream().filter(line -> line.startsWith("+")).count(),
                (int) hunks.stream().filter(line -> line.startsWith("-")).count(),
                remarksOn(header),
                header.stream().noneMatch(line -> line.startsWith("deleted file ") || namesASubmodule(line)),
                hunks.isEmpty()
                        ? header.stream().skip(1).map(line -> "\\ " + line).toList()
                        : hunks);
    }

    private static List<String> remarksOn(List<String> header) {
        List<String> remarks = new ArrayList<>();
        for (String line : header.subList(1, header.size())) {
            if (line.startsWith("rename from ")) {
                remarks.add("renamed from " + Git.unquote(line.substring("rename from ".length())));
            } else if (line.startsWith("new file ")) {
                remarks.add("new");
            } else if (line.startsWith("deleted file ")) {
                remarks.add("deleted");
            } else if (line.startsWith("new mode ")) {
                remarks.add(line.endsWith("755") ? "made executable" : "no longer executable");
            }
            if (namesASubmodule(line)) {
                remarks.add("submodule");
            }
        }
        return remarks;
    }

    private static boolean namesASubmodule(String line) {
        return line.endsWith(SUBMODULE_MODE)
                && Stream.of("index ", "new file ", "deleted file ").anyMatch(line::startsWith);
    }

    /** A name may hold any character, so this relies on the header having it twice, unless the file was renamed. */
    private static String pathIn(List<String> header) {
        String names = header.getFirst();
        return header.stream()
                .filter(line -> line.startsWith("rename to ") || line.startsWith("copy to "))
                .map(line -> Git.unquote(line.split(" ", 3)[2]))
                .findFirst()
                .orElseGet(() ->
                        Git.unquote(names.substring(names.length() / 2 + 1)).substring("b/".length()));
    }

    private FileDiff followedBy(FileDiff next) {
        return new FileDiff(
                path,
                added + next.added,
                removed + next.removed,
                List.of("changed its type"),
                next.hasText,
                Stream.concat(lines.stream(), next.lines.stream()).toList());
    }
}
