package rekal.capture;

import java.io.IOException;
import java.io.InputStream;

/** The largest inputs that rekal takes. Together they let every command run in 512 MB of heap. docs/troubleshooting.md has the table. */
public enum Limit {
    RECORD(128 << 20, "128 MiB for a record"),
    VALUES(2_000_000, "2,000,000 values in a record"),
    DEPTH(500, "500 levels of nesting"),
    TURN(4_000_000, "4,000,000 characters for a turn"),
    TRANSCRIPT(2L << 30, "2 GiB for a transcript"),
    LINES(1_000_000, "1,000,000 lines in a transcript"),
    CONVERSATION(32_000_000, "32,000,000 characters of conversation in a transcript"),
    IMPORT(1 << 30, "1 GiB for an unpacked import"),
    PIPE(64 << 20, "64 MiB, compressed, for an import from a pipe"),
    PACK(128 << 20, "128 MiB for an unpacked pack"),
    QUERY(50_000, "50,000 characters for a query"),
    SQL(1_000_000, "1,000,000 characters of SQL"),
    DIFF(64 << 20, "64 MiB for the files that a check compares"),
    DIGEST(100_000, "100,000 turns for a digest"),
    DIGEST_COMMITS(5000, "5,000 commits for a digest"),
    REPLY(1 << 20, "1 MiB for a reply");

    /** An input is past a limit. The message is a reason that can follow the input's name. */
    public static final class Exceeded extends RekalException {
        private final Limit limit;

        public Exceeded(Limit limit) {
            super((limit == DEPTH ? "it is deeper" : "it is larger") + " than the limit of " + limit.description());
            this.limit = limit;
        }

        public Limit limit() {
            return limit;
        }
    }

    private final long most;
    private final String description;

    Limit(long most, String description) {
        this.most = most;
        this.description = description;
    }

    public long most() {
        return most;
    }

    public String description() {
        return description;
    }

    public void check(long amount) {
        if (amount > most) {
            throw new Exceeded(this);
        }
    }

    /** Refuses a query that is past this limit. */
    public void checkQuery(String query) {
        if (query.length() > most) {
            throw new RekalException(
                    "the query is longer than the limit of " + description + ". Ask with a part of it.");
        }
    }

    /** Reads a stream to its end, unless it has more bytes than this limit allows. */
    public void checkLength(InputStream input) throws IOException {
        byte[] buffer = new byte[64 << 10];
        long length = 0;
        for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
            length += count;
            check(length);
        }
    }
}
