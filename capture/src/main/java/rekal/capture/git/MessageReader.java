package rekal.capture.git;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads commits without their lines, which is quick and works in a partial clone. */
public record MessageReader(Repository repository) {
    private static final String FORMAT = "--format=%x00%H %P%x00%at%x00%ct%x00%ae%x00%an%x00%s%x00%b%x00";

    /** Those of the format, and git's own heading before them. */
    private static final int FIELDS = 8;

    /** Git takes no later time. */
    private static final long LAST_SECOND = Integer.MAX_VALUE;

    /**
     * The newest commits that some commits reach and others do not.
     *
     * @return empty if git no longer has one of those given
     */
    public Optional<List<CommitMessage>> newest(int most, Collection<String> from, Set<String> except) {
        return newest(most, from, except, Instant.EPOCH);
    }

    /** The same, of those that were committed since a time. */
    public Optional<List<CommitMessage>> newest(int most, Collection<String> from, Set<String> except, Instant since) {
        return except.containsAll(from)
                ? Optional.of(List.of())
                : read(
                        Stream.concat(from.stream(), except.stream().map(sha -> "^" + sha)),
                        "--max-count=" + most,
                        "--max-age=" + secondsOf(since));
    }

    /** In the order given. */
    public List<CommitMessage> of(Collection<String> commits) {
        return commits.isEmpty()
                ? List.of()
                : read(commits.stream(), "--no-walk=unsorted").orElse(List.of());
    }

    private Optional<List<CommitMessage>> read(Stream<String> revisions, String... options) {
        List<String> arguments = new ArrayList<>(List.of("rev-list", "--encoding=UTF-8", FORMAT));
        arguments.addAll(List.of(options));
        arguments.add("--stdin");
        Git.Result result = repository
                .git()
                .feed(revisions.collect(Collectors.joining("\n", "", "\n")), arguments.toArray(String[]::new));
        return result.succeeded() ? Optional.of(parse(result.fields())) : Optional.empty();
    }

    private static long secondsOf(Instant time) {
        return Math.clamp(time.getEpochSecond(), 0, LAST_SECOND);
    }

    private static List<CommitMessage> parse(List<String> fields) {
        List<CommitMessage> messages = new ArrayList<>();
        for (int at = 0; at + FIELDS <= fields.size(); at += FIELDS) {
            List<String> hashes = List.of(fields.get(at + 1).split(" "));
            messages.add(new CommitMessage(
                    hashes.getFirst(),
                    hashes.subList(1, hashes.size()),
                    timeOf(fields.get(at + 2)),
                    timeOf(fields.get(at + 3)),
                    fields.get(at + 4),
                    fields.get(at + 5).contains("[bot]"),
                    fields.get(at + 6),
                    fields.get(at + 7).strip()));
        }
        return messages;
    }

    private static Instant timeOf(String seconds) {
        return Instant.ofEpochMilli(PatchParser.millis(seconds));
    }

    /** How many commits some commits reach, themselves included. */
    public int count(Collection<String> from) {
        Git.Result result = repository.git().feed(String.join("\n", from) + "\n", "rev-list", "--count", "--stdin");
        return result.succeeded() ? Integer.parseInt(result.output().strip()) : 0;
    }

    /** Those of some commits that changed a wanted path. A merge changed all that it brought in. */
    public Set<String> changing(Set<String> commits, Predicate<String> wanted) {
        if (commits.isEmpty()) {
            return commits;
        }
        Set<String> found = new HashSet<>();
        String commit = "";
        for (String field : repository
                .git()
                .feed(
                        String.join("\n", commits) + "\n",
                        "diff-tree",
                        "--stdin",
                        "-r",
                        "-z",
                        "--root",
                        "--name-only",
                        "--no-renames",
                        "--diff-merges=first-parent")
                .fields()) {
            if (commits.contains(field)) {
                commit = field;
            } else if (!found.contains(commit) && wanted.test(field)) {
                found.add(commit);
            }
        }
        return found;
    }

    /** Where a branch stood at a time, by its first parents. Empty if it had not begun. */
    public Optional<String> stateAt(String tip, Instant time) {
        String until = "--min-age=" + secondsOf(time);
        return repository.git().run("rev-list", "--first-parent", "--max-count=1", until, tip, "--").lines().stream()
                .findFirst();
    }
}
