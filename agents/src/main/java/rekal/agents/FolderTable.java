package rekal.agents;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.reader.WholeRecords;
import rekal.capture.text.Resources;

/** Reads {@code folders.tsv}, which says where each agent keeps its transcripts. That file explains its own notation. */
public final class FolderTable {
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\w+)|\\{([\\w-]+)}");
    private static final Map<String, List<String>> ROWS = load();

    private FolderTable() {}

    private static Map<String, List<String>> load() {
        Map<String, List<String>> rows = new HashMap<>();
        for (String line :
                Resources.text(FolderTable.class, "folders.tsv").lines().toList()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] columns = line.split("\t", 2);
                rows.computeIfAbsent(columns[0], _ -> new ArrayList<>()).add(columns[1]);
            }
        }
        return rows;
    }

    /** The paths of the rows with a name, in the table's order. */
    public static List<Path> paths(String name, Environment environment) {
        return rowsOf(name)
                .flatMap(row -> pathsOfRow(row, environment))
                .distinct()
                .toList();
    }

    /** The variables that those rows depend on. */
    public static List<String> variables(String name) {
        return rowsOf(name)
                .flatMap(row -> REFERENCE.matcher(row).results())
                .flatMap(found ->
                        found.group(1) != null ? Stream.of(found.group(1)) : variables(found.group(2)).stream())
                .distinct()
                .toList();
    }

    private static Stream<String> rowsOf(String name) {
        return ROWS.getOrDefault(name, List.of()).stream();
    }

    private static Stream<Path> pathsOfRow(String row, Environment environment) {
        if (row.endsWith("?")) {
            return pathsOfRow(row.substring(0, row.length() - 1), environment).filter(Files::exists);
        }
        return Stream.of(row.split(" \\| "))
                .map(choice -> pathsOfChoice(choice, environment))
                .filter(paths -> !paths.isEmpty())
                .limit(1)
                .flatMap(List::stream);
    }

    private static List<Path> pathsOfChoice(String choice, Environment environment) {
        String[] pathAndKey = choice.split("#", 2);
        List<Path> paths = List.of(environment.folder());
        for (String step : pathAndKey[0].split("/", -1)) {
            paths = paths.stream()
                    .flatMap(from -> follow(from, step, environment))
                    .toList();
        }
        if (pathAndKey.length == 1) {
            return paths;
        }
        return paths.stream()
                .flatMap(file -> resolved(setting(file, pathAndKey[1]), environment))
                .toList();
    }

    private static Stream<Path> follow(Path from, String step, Environment environment) {
        if (step.startsWith("{")) {
            return paths(step.substring(1, step.length() - 1), environment).stream();
        }
        if (step.startsWith("$")) {
            return resolved(environment.variable(step.substring(1)), environment.in(from));
        }
        return Stream.of(
                step.equals("~") ? environment.home() : from.resolve(step).normalize());
    }

    /** A value that is no path counts as not set. So does one with a line break, since paths are remembered one to a line. */
    private static Stream<Path> resolved(Optional<String> value, Environment environment) {
        try {
            return value
                    .filter(path -> !path.isBlank() && !path.contains("\n") && !path.contains("\r"))
                    .map(environment::resolve)
                    .stream();
        } catch (InvalidPathException _) {
            return Stream.empty();
        }
    }

    private static Optional<String> setting(Path file, String key) {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        if (file.toString().endsWith(".json")) {
            return Optional.ofNullable(WholeRecords.jsonOrAbsent(file).textOrNull(key));
        }
        return Git.linesOf(file).stream()
                .filter(line -> line.startsWith(key + ":"))
                .map(line -> line.substring(key.length() + 1)
                        .replaceFirst("\\s#.*", "")
                        .strip()
                        .replaceFirst("^([\"'])(.*)\\1$", "$2"))
                .findFirst();
    }
}
