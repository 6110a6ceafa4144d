package rekal.bench.check;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Timeline;
import rekal.capture.session.Hashes;

/**
 * A real commit that is to be checked.
 *
 * @param end all that was said before this is its past. Git keeps whole seconds, so it is the end of the commit's second
 */
record DrawnCommit(String sha, Instant end, String subject) {
    private static final long SEED = 30;

    /** Those that are no merge, change a file that existed and came after the first session, in a seeded order. */
    static List<DrawnCommit> shuffled(Corpus corpus) {
        Instant first = Timeline.firstEnd(corpus);
        return corpus
                .git()
                .require("log", "--no-merges", "--no-renames", "--diff-filter=M", "--no-patch", "--format=%H %ct %s")
                .lines()
                .stream()
                .map(line -> line.split(" ", 3))
                .map(fields ->
                        new DrawnCommit(fields[0], Instant.ofEpochSecond(Long.parseLong(fields[1]) + 1), fields[2]))
                .filter(commit -> commit.end().isAfter(first))
                .sorted(Comparator.comparingLong(commit -> Hashes.text(SEED + commit.sha())))
                .toList();
    }

    String range() {
        return sha + "^.." + sha;
    }
}
