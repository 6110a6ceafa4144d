package rekal.capture.git;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Reads commits with their parents and messages, and the branches that lead to them. */
public record CommitLog(Repository repository) {
    private static final String FORMAT = "--format=%x00%H%x00%P%x00%aN%x00%ct%x00%s%x00%b%x00";
    private static final int FIELDS = 7;

    /** Git takes no later time. */
    private static final long LAST_SECOND = Integer.MAX_VALUE;

    /** A commit, at its committer's time. */
    public record Entry(String sha, List<String> parents, String author, Instant time, String subject, String body) {
        private static final int SHORT_HASH = 7;

        /** What git and its hosts add to a message. */
        private static final Pattern TRAILER = Pattern.compile(
                "(?m)^(?:[A-Z]\\w*(?:-\\w+)+: .*|(?:Fixes|Closes|Refs?|Resolves):? #\\d+.*|\\W*Generated with .*|\\(cherry picked from .*|This reverts commit .*|See merge request .*|# .*|#\\t.*|-{5,})$");

        /** A message is wrapped by hand, so a line break within a paragraph ends no sentence. */
        private static final Pattern WRAP = Pattern.compile("(?<=\\S) *\\n *(?=[^\\s*+•`|-])(?!\\d+[.)] )");

        public static String shorten(String sha) {
            return sha.substring(0, SHORT_HASH);
        }

        public boolean isMerge() {
            return parents.size() > 1;
        }

        public boolean isByBot() {
            return author.contains("[bot]");
        }

        /** Its body without trailers, with each paragraph on one line. */
        public String prose() {
            return WRAP.matcher(TRAILER.matcher(body).replaceAll(""))
                    .replaceAll(" ")
                    .strip();
        }

        public Entry rewritten(UnaryOperator<String> change) {
            return new Entry(sha, parents, author, time, change.apply(subject), change.apply(body));
        }
    }

    /**
     * A local or a remote branch.
     *
     * @param name without its remote's
     * @param isDefault whether a remote's HEAD points to it
     */
    public record Branch(String name, String tip, Instant time, boolean isDefault) {}

    /** The local ones first. */
    public List<Branch> branches() {
        List<Branch> branches = new ArrayList<>();
        for (String line : repository
                .git()
                .run(
                        "for-each-ref",
                        "--format=%(objectname) %(committerdate:unix) %(refname) %(symref)",
                        "refs/heads",
                        "refs/remotes")
                .lines()) {
            String[] fields = line.strip().split(" ", -1);
            String name = fields[fields.length - 1].replaceFirst("^refs/(?:heads|remotes/[^/]+)/", "");
            branches.add(new Branch(name, fields[0], timeOf(fields[1]), fields.length > 3));
        }
        return branches;
    }

    /** In the order given. */
    public List<Entry> of(Collection<String> commits) {
        return read(commits, "--no-walk=unsorted");
    }

    /** The newest since a time that some revisions name, newest first. A revision is a hash, or a hash after a {@code ^}. */
    public List<Entry> newest(Collection<String> revisions, Instant since, long most) {
        return read(revisions, "--max-age=" + secondsOf(since), "--max-count=" + most);
    }

    /** Where a branch stood at a time, by its first parents. Empty if it had not begun. */
    public Optional<String> stateAt(String tip, Instant time) {
        return repository
                .git()
                .run("rev-list", "--first-parent", "--max-count=1", "--min-age=" + secondsOf(time), tip, "--")
                .lines()
                .stream()
                .findFirst();
    }

    private List<Entry> read(Collection<String> revisions, String... options) {
        if (revisions.isEmpty()) {
            return List.of();
        }
        String[] arguments = Stream.of(
                        Stream.of("rev-list", "--encoding=UTF-8", FORMAT), Stream.of(options), Stream.of("--stdin"))
                .flatMap(some -> some)
                .toArray(String[]::new);
        String output = repository
                .git()
                .feed(String.join("\n", revisions) + "\n", arguments)
                .output();
        return Stream.of(output.split("\0", -1))
                .gather(Gatherers.windowFixed(FIELDS))
                .filter(fields -> fields.size() == FIELDS)
                .map(fields -> new Entry(
                        fields.get(1),
                        fields.get(2).isEmpty()
                                ? List.of()
                                : List.of(fields.get(2).split(" ")),
                        fields.get(3),
                        timeOf(fields.get(4)),
                        fields.get(5),
                        fields.get(6).strip()))
                .toList();
    }

    private static long secondsOf(Instant time) {
        return Math.clamp(time.getEpochSecond(), 0, LAST_SECOND);
    }

    private static Instant timeOf(String seconds) {
        return Instant.ofEpochSecond(seconds.matches("\\d{1,15}") ? Long.parseLong(seconds) : 0);
    }
}
