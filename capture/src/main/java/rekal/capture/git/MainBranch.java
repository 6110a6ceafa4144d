package rekal.capture.git;

import java.nio.file.Path;
import java.util.ArrayList;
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
 * @param name the short name, such as {@code origin/main}
 */
record MainBranch(String name, String commit) {
    private static final List<String> USUAL_NAMES = List.of("main", "master", "trunk");

    /** {@code watcher} hears of each file whose change may give another answer, before that file is read. */
    static Optional<MainBranch> find(Git git, Path commonDir, Settings settings, Consumer<Path> watcher) {
        Stream.of("packed-refs", "reftable/tables.list").map(commonDir::resolve).forEach(watcher);
        List<String> tracking = new ArrayList<>();
        projectRemote(settings)
                .ifPresent(remote -> Stream.concat(Stream.of("HEAD"), USUAL_NAMES.stream())
                        .forEach(name -> tracking.add("refs/remotes/" + remote + "/" + name)));
        // Local branches move with every commit, so they are watched only where they count.
        return first(tracking, git, commonDir, watcher)
                .or(() -> first(USUAL_NAMES.stream().map("refs/heads/"::concat).toList(), git, commonDir, watcher));
    }

    private static Optional<String> projectRemote(Settings settings) {
        Set<String> remotes = settings.remotes().keySet();
        return Stream.concat(Stream.of("origin", "upstream"), settings.pushDefault().stream())
                .filter(remotes::contains)
                .findFirst()
                .or(() -> remotes.stream().findFirst().filter(_ -> remotes.size() == 1));
    }

    private static Optional<MainBranch> first(List<String> refs, Git git, Path commonDir, Consumer<Path> watcher) {
        if (refs.isEmpty()) {
            return Optional.empty();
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
            found.put(fields[1], new MainBranch(branch.replaceFirst("^refs/[^/]+/", ""), fields[0]));
        }
        return refs.stream().filter(found::containsKey).findFirst().map(found::get);
    }
}
