package rekal.search;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.History;
import rekal.capture.git.MessageReader;
import rekal.index.message.MessageQuery;
import rekal.search.query.PathPattern;

/** Applies a shard's filters to its commits. Those that only a session can pass leave all commits out. */
record CommitFilter(Search.Shard shard) {
    /** The index does not know a commit's files, so git is asked about this many of the best matches. */
    private static final int CHECKED_FOR_A_FILE = 500;

    /** At least the best {@code most} of those that match and pass, in no order. */
    List<CommitMessage> candidates(Map<String, Float> weights, List<List<String>> phrases, int most) {
        int asked = shard.filters().file() == null ? most : Math.max(most, CHECKED_FOR_A_FILE);
        return shard.filters().needSessions()
                ? List.of()
                : checkedByGit(shard.messages().candidates(queryOf(weights, phrases), asked));
    }

    Optional<CommitMessage> find(String commit) {
        return shard.messages()
                .find(commit)
                .filter(message -> !shard.filters().needSessions()
                        && queryOf(Map.of(), List.of()).admits(message)
                        && !checkedByGit(List.of(message)).isEmpty());
    }

    private MessageQuery queryOf(Map<String, Float> weights, List<List<String>> phrases) {
        Filters filters = shard.filters();
        String author = filters.author();
        return new MessageQuery(
                weights,
                phrases,
                filters.sinceMillis(),
                filters.untilMillis(),
                author == null
                        ? null
                        : SessionFilter.byAuthor(author, shard.provenance().repository()));
    }

    private List<CommitMessage> checkedByGit(List<CommitMessage> commits) {
        String file = shard.filters().file();
        CommitPoint asOf = shard.asOf();
        List<CommitMessage> passing = file == null ? commits : changing(new PathPattern(file), commits);
        return asOf == null ? passing : madeBy(asOf, passing);
    }

    private List<CommitMessage> changing(PathPattern file, List<CommitMessage> commits) {
        Provenance provenance = shard.provenance();
        Set<String> passing = new MessageReader(provenance.repository())
                .changing(
                        commits.stream().map(CommitMessage::sha).collect(Collectors.toSet()),
                        path -> provenance.links().homesOf(path).stream().anyMatch(file));
        return commits.stream().filter(commit -> passing.contains(commit.sha())).toList();
    }

    /** Git's times are whole seconds, and a rebase makes many commits in one. Among those, the history tells the order. */
    private List<CommitMessage> madeBy(CommitPoint point, List<CommitMessage> commits) {
        Instant second = Instant.ofEpochSecond(point.time().getEpochSecond());
        List<String> tied = commits.stream()
                .filter(commit -> commit.committed().equals(second))
                .map(CommitMessage::sha)
                .toList();
        Set<String> later = new History(shard.provenance().repository())
                .walk(tied, point.sha().isEmpty() ? List.of() : List.of(point.sha()), 0).orElse(List.of()).stream()
                        .map(History.Node::sha)
                        .collect(Collectors.toSet());
        return commits.stream()
                .filter(commit -> !commit.committed().isAfter(second) && !later.contains(commit.sha()))
                .toList();
    }
}
