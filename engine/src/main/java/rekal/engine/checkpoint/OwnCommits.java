package rekal.engine.checkpoint;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/**
 * Tells the commits that the user made in this clone from those that arrived, whatever tool made them. One is the user's if they are
 * its committer and no fetch brought it.
 */
final class OwnCommits {
    /** jj commits under this address when it has none, and leaves the reflog's empty. */
    private static final String JJ_NOBODY = "JJ_EMPTY_STRING";

    private static final int MOST_REMOTE_ENTRIES = 1000;

    record Commit(String sha, Instant time) {}

    private final Repository repository;
    private final Set<String> known;
    private final Instant lastLook;
    private final Set<String> addresses = new HashSet<>();

    /**
     * @param known the commits that refs were at by the last look
     * @param movers the addresses in this clone's reflogs. They are all the user's, and a tool may have another than git
     */
    OwnCommits(Repository repository, Set<String> known, Instant lastLook, Collection<String> movers) {
        this.repository = repository;
        this.known = known;
        this.lastLook = lastLook;
        String ident = repository.git().run("var", "GIT_COMMITTER_IDENT").output();
        Stream.concat(movers.stream(), Stream.of(ident.replaceAll("(?s).*<|>.*", "")))
                .map(OwnCommits::normalized)
                .forEach(addresses::add);
    }

    private static String normalized(String address) {
        return address.equals(JJ_NOBODY) ? "" : address.toLowerCase(Locale.ROOT);
    }

    /** The user's among the new commits that lead to some tips, newest first. */
    List<Commit> behind(Collection<String> tips) {
        List<Commit> candidates = list(tips, List.of());
        if (candidates.isEmpty()) {
            return candidates;
        }
        // The committer's address is not enough: the commit may come from the user's other machine, or be an old one.
        List<String> pushed = new ArrayList<>();
        List<String> fetched = new ArrayList<>(fetchHeads());
        Reflog.read(repository.git(), "--remotes", MOST_REMOTE_ENTRIES, "")
                .forEach(entry -> (entry.isPush() ? pushed : fetched).add(entry.commit()));
        Set<Commit> unpublished = Set.copyOf(list(tips, fetched, "--not", "--remotes", "--tags"));
        Set<Commit> notFetched = new HashSet<>(list(tips, fetched));
        notFetched.addAll(list(pushed, List.of()));
        return candidates.stream()
                .filter(commit -> unpublished.contains(commit)
                        || (notFetched.contains(commit) && !commit.time().isBefore(lastLook)))
                .toList();
    }

    private List<String> fetchHeads() {
        return repository.gitDirs().stream()
                .flatMap(gitDir -> Git.linesOf(gitDir.resolve("FETCH_HEAD")).stream())
                .map(line -> line.split("\t", 2)[0])
                .filter(sha -> sha.matches("\\p{XDigit}{40,}"))
                .toList();
    }

    private List<Commit> list(Collection<String> tips, Collection<String> hidden, String... options) {
        if (tips.isEmpty()) {
            return List.of();
        }
        String revisions = Stream.concat(
                        tips.stream(),
                        Stream.concat(known.stream(), hidden.stream()).map(sha -> "^" + sha))
                .collect(Collectors.joining("\n", "", "\n"));
        String[] command = Stream.concat(
                        Stream.of("rev-list", "--ignore-missing", "--date-order", "--format=%H %ct %ce", "--stdin"),
                        Stream.of(options))
                .toArray(String[]::new);
        return repository.git().feed(revisions, command).lines().stream()
                .map(line -> line.split(" ", 3))
                .filter(fields -> fields.length == 3 && addresses.contains(normalized(fields[2])))
                .map(fields -> new Commit(fields[0], Instant.ofEpochSecond(Long.parseLong(fields[1]))))
                .toList();
    }

    /**
     * The commit that jj has written last. Its working copy is a commit above HEAD, which only a ref in this folder names. jj writes it
     * anew at every command, so it counts only once it has both a description and a change.
     */
    static Optional<String> describedInJj(Repository repository, Path keptByJj) {
        return SafeFiles.list(keptByJj).stream()
                .max(Comparator.comparingLong(ref -> ref.toFile().lastModified()))
                .map(ref -> ref.getFileName().toString())
                .filter(sha -> sha.matches("\\p{XDigit}{40,}"))
                .filter(sha ->
                        !repository.subjects(List.of(sha)).getOrDefault(sha, "").isEmpty())
                .filter(sha -> !repository.changes(sha).isEmpty());
    }
}
