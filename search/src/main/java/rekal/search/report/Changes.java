package rekal.search.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.index.link.EditCatalog;
import rekal.index.link.Links;

/** A subject's commits, with what only the whole history tells of each change: the last name of its file, and whether it is a quick fix. */
@API(status = INTERNAL)
public final class Changes {
    final Tally tally;

    /** Newest first, by their numbers in the tally. */
    final int[] commits;

    private final Profile profile;
    private final int[] names;
    private final int[] lastNames;
    private final BitSet changed = new BitSet();
    private final BitSet quickFixes = new BitSet();

    /** The graph's commits are newest first. */
    public Changes(Profile profile, CommitGraph graph, int[] numbers) {
        this.profile = profile;
        tally = profile.tally();
        commits = new int[numbers.length];
        for (int at = 0; at < numbers.length; at++) {
            commits[at] = tally.commit(graph.id(numbers[at]));
            if (commits[at] < 0) {
                throw new RekalException("git cannot read commit " + graph.sha(numbers[at]) + ". See 'git fsck'.");
            }
        }
        names = new int[tally.paths.size()];
        lastNames = IntStream.range(0, tally.pathNames.size()).toArray();
        followRenames();
        findQuickFixes();
    }

    private void followRenames() {
        int[] renames = lastNames.clone();
        BitSet named = new BitSet();
        for (int commit : commits) {
            int end = tally.firstChange(commit + 1);
            for (int change = tally.firstChange(commit); change < end; change++) {
                changed.set(tally.paths.get(change));
                names[change] = renames[tally.paths.get(change)];
            }
            for (int change = tally.firstChange(commit); change < end; change++) {
                int old = tally.oldPaths.get(change);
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
        int[] ages = new int[tally.ids.size()];
        for (int at = 0; at < commits.length; at++) {
            ages[commits[at]] = at + 1;
        }
        for (int at = 0; at < tally.fixes.size(); at += 3) {
            int fix = tally.fixes.get(at);
            int mended = tally.fixes.get(at + 2);
            if (ages[mended] > ages[fix]
                    || (ages[mended] > 0 && tally.authored.get(mended) < tally.authored.get(fix))) {
                quickFixes.set(tally.fixes.get(at + 1));
            }
        }
    }

    /** Who wrote the lines of those that have a link. */
    public Authorship authorship(History history, String head, EditCatalog catalog, Links links) {
        BitSet linked = new BitSet();
        links.commits().keySet().stream()
                .mapToInt(sha -> tally.commit(CommitGraph.idOf(sha)))
                .filter(commit -> commit >= 0)
                .forEach(linked::set);
        return new Authorship(
                history,
                head,
                catalog,
                links,
                tally,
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
                .filter(number -> test.test(tally.pathNames.get(number)))
                .forEach(passing::set);
        return passing;
    }

    /** The last name of a file, if its path is among some. */
    Optional<String> lastName(String path, BitSet among) {
        int number = tally.path(path);
        return number >= 0 && among.get(number)
                ? Optional.of(tally.pathNames.get(lastNames[number]))
                : Optional.empty();
    }
}
