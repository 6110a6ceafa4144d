package rekal.engine.checkpoint;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.git.Git;
import rekal.capture.session.Hashes;

/** Reads git's logs of where refs have been. */
final class Reflog {
    private static final Pattern LINE = Pattern.compile("<([^>]*)> ((\\p{XDigit}+) \\S*@\\{(\\d{1,12})} ?(.*))");
    private static final Pattern COMMITS = Pattern.compile("(?:merge|pull|cherry-pick|revert|rebase|am)\\b");
    /** How those commands say that they only moved to a commit that was there. */
    private static final Pattern MOVES = Pattern.compile(
            "(?i): (?:fast-forward|checkout |returning to |updating HEAD)|\\((?:start|finish|abort|reset)\\)|--abort");

    private static final Pattern CHECKOUT = Pattern.compile("checkout: moving from (\\S+) to .*");

    /**
     * One move of a ref.
     *
     * @param id tells the entry from others
     * @param mover the address of who moved the ref
     * @param ref the branch that was checked out then, or empty
     */
    record Entry(long id, String commit, Instant time, String mover, String message, String ref) {
        /** Whether git's own wording says that it made the commit here. Other tools have their own, or none. */
        boolean madeCommit() {
            return message.startsWith("commit")
                    || (COMMITS.matcher(message).lookingAt()
                            && !MOVES.matcher(message).find());
        }

        boolean isPush() {
            return message.equals("update by push");
        }
    }

    private Reflog() {}

    /** The newest entries of some refs, newest first. {@code branch} is the one that is checked out now. */
    static List<Entry> read(Git git, String refs, int most, String branch) {
        List<Entry> entries = new ArrayList<>();
        String ref = branch;
        for (String line : git.run(
                        "log",
                        "--walk-reflogs",
                        "--no-show-signature",
                        "--max-count=" + most,
                        "--date=unix",
                        "--format=<%ge> %H %gd %gs",
                        refs,
                        "--")
                .lines()) {
            Matcher fields = LINE.matcher(line);
            if (fields.matches()) {
                Instant time = Instant.ofEpochSecond(Long.parseLong(fields.group(4)));
                entries.add(new Entry(
                        Hashes.text(fields.group(2)), fields.group(3), time, fields.group(1), fields.group(5), ref));
                Matcher checkout = CHECKOUT.matcher(fields.group(5));
                if (checkout.matches()) {
                    // The entries that follow were made on the branch that this one left.
                    ref = checkout.group(1).matches("\\p{XDigit}{40,}") ? "" : "refs/heads/" + checkout.group(1);
                }
            }
        }
        return entries;
    }
}
