package rekal.engine.check;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.ChangedFile;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.search.check.Authors;

/** Finds the families that made a diff: those that its commits are linked to, and those whose edits are not committed yet. */
record AuthorFinder(Repository repository, EditCatalog catalog, Links links) {
    /** An edit may have written only a part of a line, which is slow to look for. */
    private static final int MOST_SEARCHED_LINES = 300;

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
                Map<Integer, List<CodeChanges.Edit>> unspent = new TreeMap<>();
                for (EditCatalog.Authored each : edits.getOrDefault(file.path(), List.of())) {
                    int family = each.member().family();
                    if (!Links.isSpent(each.edit(), made.computeIfAbsent(family, links::commitsOf), Long.MAX_VALUE)) {
                        unspent.computeIfAbsent(family, _ -> new ArrayList<>()).add(each.edit());
                    }
                }
                unspent.forEach((family, own) -> {
                    if (ledTo(file, own, diff)) {
                        paths.computeIfAbsent(family, _ -> new HashSet<>()).add(file.path());
                    }
                });
            }
        }
        return new Authors(paths, until);
    }

    /** Edits that no commit has taken may also have been dropped or taken back, and the same lines typed again. */
    private boolean ledTo(ChangedFile file, List<CodeChanges.Edit> edits, Diff diff) {
        CodeChanges.Edit last = Collections.max(edits, Comparator.comparingLong(CodeChanges.Edit::time));
        List<String> added = file.hunks().stream()
                .flatMap(hunk -> file.addedBy(hunk).stream())
                .toList();
        return (isAmong(added, last) || isAmong(file.after(), last))
                && edits.stream().anyMatch(edit -> isAmong(added, edit))
                && last.time() + Attribution.SECOND > lastChangeOf(file.path(), diff);
    }

    /** True also of an edit that only deleted, since the ledger does not have what it took out. */
    private static boolean isAmong(List<String> lines, CodeChanges.Edit edit) {
        LongHashSet written = LongHashSet.from(edit.lines());
        return written.isEmpty()
                || lines.stream()
                        .flatMapToLong(line -> LineVariants.hashes(edit.path(), line))
                        .anyMatch(written::contains)
                || (written.size() == 1
                        && lines.stream()
                                .limit(MOST_SEARCHED_LINES)
                                .anyMatch(line -> LineWeights.hasPart(Hashes.dense(line), edit.lines()[0])));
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
