package rekal.cli.output;

import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.CodeStatus;

/** The parts that every answer about a session is made of. */
public record SessionText(Console console) {
    static final String INDENT = "  ";

    String heading(StoredSession session, Instant time, @Nullable String sha) {
        return heading(session, time, sha, Integer.MAX_VALUE);
    }

    String heading(StoredSession session, Instant time, @Nullable String sha, int length) {
        return heading(time, session.author(), sha, session.title(), length);
    }

    String heading(Instant time, @Nullable String by, @Nullable String sha, String wholeTitle, int length) {
        String author = by == null ? "" : "  " + Text.oneLine(by);
        String commit = sha == null ? "" : "  " + Text.shortHash(sha);
        String date = console.date(time);
        String title = Text.cut(
                Text.oneLine(wholeTitle),
                Math.max(20, Math.min(length, console.width()) - (date + author + commit).length() - 2));
        return date + author + console.styled(Style.COMMIT, commit) + "  " + console.styled(Style.BOLD, title);
    }

    /** Code that no branch has may also have been committed in another clone. {@code wasDropped} tells which. */
    public static String of(CodeStatus code, BooleanSupplier wasDropped) {
        String lines = Text.count(code.written(), "line");
        return "code "
                + switch (code.state()) {
                    case ALIVE ->
                        Math.clamp(100L * code.alive() / code.written(), 1, 100) + "% alive ("
                                + Text.grouped(code.alive()) + " of " + lines + ")";
                    case IN_PROGRESS -> "in progress (" + lines + ")";
                    case ABANDONED ->
                        (wasDropped.getAsBoolean() ? "abandoned" : "not in this clone") + " (" + lines + ")";
                    case REVERTED, REPLACED -> code.state().label() + " (" + lines + ")";
                };
    }
}
