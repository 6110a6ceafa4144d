package rekal.engine.check;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.ChangedFile;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.search.check.Authors;

/** Finds the families that made a diff: those that its commits are linked to, and those whose edits are not committed yet. */
record AuthorFinder(Repository repository, EditCatalog catalog, Links links) {
    Authors of(Diff diff, List<String> commits, long until) {
        Map<Integer, Set<String>> paths = new HashMap<>();
        for (LinkedCommit commit : commits.stream()
                .flatMap(sha -> Stream.ofNullable(links.commits().get(sha)))
                .toList()) {
            commit.links()
                    .forEach(link -> paths.computeIfAbsent(link.family(), _ -> new HashSet<>())
                            .addAll(commit.files()));
        }
        if (diff.uncommitted()) {
            Map<String, List<EditCatalog.Authored>> edits =
                    catalog.editsOf(diff.files().stream().map(ChangedFile::path).collect(Collectors.toSet()));
            Map<Integer, List<LinkedCommit>> made = new HashMap<>();
            for (ChangedFile file : diff.files()) {
                for (EditCatalog.Authored each : edits.getOrDefault(file.path(), List.of())) {
                    int family = each.member().family();
                    if (!Links.isSpent(each.edit(), made.computeIfAbsent(family, links::commitsOf), Long.MAX_VALUE)
                            && isPartOf(file, each.edit(), diff)) {
                        paths.computeIfAbsent(family, _ -> new HashSet<>()).add(file.path());
                    }
                }
            }
        }
        return new Authors(paths, until);
    }

    /** An edit that no commit has taken may also have been dropped long ago, and the same lines typed again. */
    private boolean isPartOf(ChangedFile file, CodeChanges.Edit edit, Diff diff) {
        LongHashSet added = LongHashSet.from(file.hunks().stream()
                .flatMap(hunk -> file.addedBy(hunk).stream())
                .flatMapToLong(line -> LineVariants.hashes(file.path(), line))
                .toArray());
        boolean isThere =
                edit.lines().length == 0 || Arrays.stream(edit.lines()).anyMatch(added::contains);
        return isThere && edit.time() + 1000 > lastChangeOf(file.path(), diff);
    }

    private long lastChangeOf(String path, Diff diff) {
        return diff.head() == null
                ? 0
                : repository
                        .git()
                        .run("rev-list", "-1", "--timestamp", diff.head(), "--", ":(top,literal)" + path)
                        .lines()
                        .stream()
                        .mapToLong(line -> Long.parseLong(line.substring(0, line.indexOf(' '))) * 1000)
                        .findFirst()
                        .orElse(0);
    }
}
