package rekal.capture.git;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Hashes;

/**
 * The state of a clone that changes what git shows for a commit: shallow boundaries, grafts, replaced objects and attributes. A cache of
 * commits must be rebuilt when this changes.
 */
public record HistoryView(Repository repository) {
    /** The commits at which a shallow clone's history is cut off. */
    public Set<String> cutOff() {
        return Set.copyOf(linesOf("shallow"));
    }

    /** The grafts and the replaced objects that are in effect. It is empty, and starts no git, where there never were any. */
    public String replacements() {
        boolean possible = Stream.of("refs/replace", "reftable")
                        .map(repository.commonDir()::resolve)
                        .anyMatch(Files::exists)
                && repository.environment().variable("GIT_NO_REPLACE_OBJECTS").isEmpty();
        return String.join("\n", linesOf("info/grafts"))
                + (possible ? git().run("for-each-ref", "refs/replace").output() : "");
    }

    /** Changes when some commit gets other parents. */
    public String parentage() {
        return new TreeSet<>(cutOff()) + replacements();
    }

    /** Changes with the {@link #parentage}, and with what the repository's main attribute files call binary. It is quick to take. */
    public String stamp() {
        Path root = repository.workTree();
        List<String> attributes = Stream.concat(
                        linesOf("info/attributes").stream(),
                        root == null ? Stream.empty() : Git.linesOf(root.resolve(".gitattributes")).stream())
                .filter(line -> line.contains("binary") || line.contains("-diff"))
                .toList();
        return Hashes.key(parentage(), attributes.toString()).toString();
    }

    /** Whether git's attributes declare each path binary. Paths that they say nothing about are left out. */
    public Map<String, Boolean> declaredBinary(Collection<String> paths) {
        Map<String, Boolean> declared = new HashMap<>();
        Map<String, Optional<Boolean>> byValue =
                new HashMap<>(Map.of("unset", Optional.of(true), "set", Optional.of(false)));
        String[] fields = paths.isEmpty()
                ? new String[0]
                : git().feed(String.join("\0", paths) + "\0", "check-attr", "--stdin", "-z", "--all")
                        .output()
                        .split("\0", -1);
        for (int at = 0; at + 2 < fields.length; at += 3) {
            String path = fields[at];
            if (fields[at + 1].equals("diff")) {
                byValue.computeIfAbsent(fields[at + 2], this::isBinaryDriver)
                        .ifPresent(binary -> declared.put(path, binary));
            }
        }
        return declared;
    }

    private Optional<Boolean> isBinaryDriver(String driver) {
        return git().run("config", "--bool", "diff." + driver + ".binary").lines().stream()
                .findFirst()
                .map(Boolean::parseBoolean);
    }

    /** Those of some commits for which a partial clone has both sides of every changed file. */
    public List<String> withAllFiles(Collection<String> commits) {
        if (commits.isEmpty()) {
            return List.of();
        }
        String withParents =
                commits.stream().map(sha -> sha + "\n" + sha + "^@\n").collect(Collectors.joining());
        Set<String> missing = git()
                .feed(withParents, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", "--stdin")
                .lines()
                .stream()
                .map(line -> line.substring("?".length()))
                .collect(Collectors.toSet());
        List<String> whole = new ArrayList<>();
        String commit = "";
        for (String line : git().feed(String.join("\n", commits) + "\n", "diff-tree", "--stdin", "-r", "-c", "--root")
                .lines()) {
            if (!line.startsWith(":")) {
                commit = line;
                whole.add(commit);
            } else if (Stream.of(line.split(" ")).anyMatch(missing::contains)
                    && !whole.isEmpty()
                    && whole.getLast().equals(commit)) {
                whole.removeLast();
            }
        }
        return whole;
    }

    private List<String> linesOf(String file) {
        return Git.linesOf(repository.commonDir().resolve(file));
    }

    private Git git() {
        Path root = repository.workTree();
        return (root == null ? repository : repository.in(root)).git();
    }
}
