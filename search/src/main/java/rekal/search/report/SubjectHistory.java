package rekal.search.report;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.index.link.EditCatalog;
import rekal.index.link.Links;

/**
 * A subject's commits, with two facts about each change that need the whole history: the latest name of its file, and
 * whether it is a quick fix.
 */
public final class SubjectHistory {
    final CommitTable table;

    /** Newest first, by their numbers in the table. */
    final int[] commits;

    private final Profile profile;
    private final int[] names;
    private final int[] lastNames;
    private final BitSet changed = new BitSet();
    private final BitSet quickFixes = new BitSet();

    /** The graph's commits are newest first. */
    public SubjectHistory(Profile profile, CommitGraph graph, int[] numbers) {
        this.profile = profile;
        table = profile.table();
        commits = new int[numbers.length];
        for (int at = 0; at < numbers.length; at++) {
            commits[at] = table.commit(graph.id(numbers[at]));
            if (commits[at] < 0) {
                throw new RekalException("git cannot read commit " + graph.sha(numbers[at]) + ". See 'git fsck'.");
            }
        }
        names = new int[table.paths.size()];
        lastNames = IntStream.range(0, table.pathNames.size()).toArray();
        followRenames();
        findQuickFixes();
    }

    private void followRenames() {
        int[] renames = lastNames.clone();
        BitSet named = new BitSet();
        for (int commit : commits) {
            int end = table.firstChange(commit + 1);
            for (int change = table.firstChange(commit); change < end; change++) {
                changed.set(table.paths.get(change));
                names[change] = renames[table.paths.get(change)];
            }
            for (int change = table.firstChange(commit); change < end; change++) {
                int old = table.oldPaths.get(change);
                renames[old] = names[change];
                if (!named.get(old)) {
                    named.set(old);
                    lastNames[old] = names[change];
                }
            }
        }
    }

    private void findQuickFixes() {
        // Zero is a commit that is not among these.
        int[] ages = new int[table.ids.size()];
        for (int at = 0; at < commits.length; at++) {
            ages[commits[at]] = at + 1;
        }
        for (int at = 0; at < table.fixes.size(); at += 3) {
            int fix = table.fixes.get(at);
            int origin = table.fixes.get(at + 2);
            if (ages[origin] > ages[fix]
                    || (ages[origin] > 0 && table.authored.get(origin) < table.authored.get(fix))) {
                quickFixes.set(table.fixes.get(at + 1));
            }
        }
    }

    /** Counts the agents' lines in the commits that have a link. */
    public Authorship authorship(History history, String head, EditCatalog catalog, Links links) {
        BitSet linked = new BitSet();
        links.commits().keySet().stream()
                .mapToInt(sha -> table.commit(CommitGraph.idOf(sha)))
                .filter(commit -> commit >= 0)
                .forEach(linked::set);
        return new Authorship(
                history,
                head,
                catalog,
                links,
                table,
                Arrays.stream(commits)
                        .filter(linked::get)
                        .mapToObj(profile::recordOf)
                        .toList());
    }

    /** The number of the last name of the file. */
    int nameOf(int change) {
        return names[change];
    }

    boolean isQuickFix(int change) {
        return quickFixes.get(change);
    }

    /** The numbers of those changed paths that pass a test. */
    BitSet paths(Predicate<String> test) {
        BitSet passing = new BitSet();
        changed.stream()
                .filter(number -> test.test(table.pathNames.get(number)))
                .forEach(passing::set);
        return passing;
    }

    /** The last name of a file, if its path is among some. */
    Optional<String> lastName(String path, BitSet among) {
        int number = table.path(path);
        return number >= 0 && among.get(number)
                ? Optional.of(table.pathNames.get(lastNames[number]))
                : Optional.empty();
    }
}
