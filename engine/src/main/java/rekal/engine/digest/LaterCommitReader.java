package rekal.engine.digest;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.MessageReader;
import rekal.engine.core.ReadView;
import rekal.index.link.LinkedCommit;
import rekal.search.digest.LaterCommits;
import rekal.search.digest.TurnRange;

/** Reads the commits that may have dealt with an open end. */
record LaterCommitReader(ReadView view) {
    private static final int MOST_COMMITS = 5000;

    /** The newest that HEAD or the end of the digest's range has, since the first of some sessions began. */
    LaterCommits since(List<TurnRange> sessions, @Nullable RangeEnd end) {
        Instant first = sessions.stream()
                .map(range -> range.session().startedAt())
                .min(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        List<String> tips = Stream.concat(
                        view.repository().headCommit().stream(),
                        Stream.ofNullable(end).map(RangeEnd::commit))
                .toList();
        if (tips.isEmpty()) {
            return new LaterCommits(List.of());
        }
        Map<String, LinkedCommit> linked = view.allLinks().links().commits();
        return new LaterCommits(new MessageReader(view.repository())
                .newest(MOST_COMMITS, tips, Set.of(), first).orElse(List.of()).stream()
                        .filter(commit -> !commit.isMerge())
                        .map(commit -> new LaterCommits.Commit(
                                commit.subject(), commit.authored(), familiesOf(linked.get(commit.sha()))))
                        .toList());
    }

    private static Set<Integer> familiesOf(@Nullable LinkedCommit commit) {
        return commit == null
                ? Set.of()
                : commit.links().stream().map(link -> link.family()).collect(Collectors.toSet());
    }
}
