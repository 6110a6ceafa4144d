package rekal.capture.git;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The project's main branch. It is the remote's, as last fetched, since the local one may be behind, or have a pull request in it.
 *
 * @param ref the full name, such as {@code refs/remotes/origin/main}
 */
record MainBranch(String ref, String commit) {
    private static final List<String> USUAL_NAMES = List.of("main", "master", "trunk");
    private static final List<String> USUAL_REMOTES = List.of("origin", "upstream");

    /** The branch that counts, and the remotes' others that may be the main one in truth, as when a fork is behind. */
    record Candidates(Optional<MainBranch> chosen, List<MainBranch> others) {}

    /** {@code watcher} hears of each file whose change may give another answer, before that file is read. */
    static Candidates find(Git git, Path commonDir, Settings settings, Consumer<Path> watcher) {
        Stream.of("packed-refs", "reftable/tables.list").map(commonDir::resolve).forEach(watcher);
        Optional<String> project = projectRemote(settings);
        List<String> tracking = Stream.concat(
                        project.stream(), USUAL_REMOTES.stream().filter(settings.remotes()::containsKey))
                .distinct()
                .flatMap(remote -> Stream.concat(Stream.of("HEAD"), USUAL_NAMES.stream())
                        .map(name -> "refs/remotes/" + remote + "/" + name))
                .toList();
        List<MainBranch> fetched = existing(tracking, git, commonDir, watcher);
        Optional<MainBranch> chosen = project.flatMap(remote ->
                        fetched.stream().filter(branch -> branch.isOn(remote)).findFirst())
                // Local branches move with every commit, so they are watched only where they count.
                .or(() ->
                        existing(USUAL_NAMES.stream().map("refs/heads/"::concat).toList(), git, commonDir, watcher)
                                .stream()
                                .findFirst());
        String commit = chosen.map(MainBranch::commit).orElse("");
        return new Candidates(
                chosen,
                fetched.stream().filter(other -> !other.commit().equals(commit)).toList());
    }

    /** Such as {@code origin/main}. */
    String name() {
        return ref.replaceFirst("^refs/[^/]+/", "");
    }

    boolean isOn(String remote) {
        return ref.startsWith("refs/remotes/" + remote + "/");
    }

    private static Optional<String> projectRemote(Settings settings) {
        Set<String> remotes = settings.remotes().keySet();
        return Stream.concat(USUAL_REMOTES.stream(), settings.pushDefault().stream())
                .filter(remotes::contains)
                .findFirst()
                .or(() -> remotes.stream().findFirst().filter(_ -> remotes.size() == 1));
    }

    private static List<MainBranch> existing(List<String> refs, Git git, Path commonDir, Consumer<Path> watcher) {
        if (refs.isEmpty()) {
            return List.of();
        }
        for (String ref : refs) {
            watcher.accept(commonDir.resolve(ref));
            Git.linesOf(commonDir.resolve(ref)).stream()
                    .filter(line -> line.startsWith("ref: "))
                    .forEach(line -> watcher.accept(commonDir.resolve(line.substring("ref: ".length()))));
        }
        // By exact name. As a revision, a missing ref's name would also find a tag or a branch that is called so.
        Map<String, MainBranch> found = new HashMap<>();
        for (String line : git.run(Stream.concat(
                                Stream.of("for-each-ref", "--format=%(objectname) %(refname) %(symref)"), refs.stream())
                        .toArray(String[]::new))
                .lines()) {
            String[] fields = line.split(" ", 3);
            String branch = fields[2].isEmpty() ? fields[1] : fields[2];
            found.put(fields[1], new MainBranch(branch, fields[0]));
        }
        return refs.stream()
                .filter(found::containsKey)
                .map(found::get)
                .distinct()
                .toList();
    }
}
