package rekal.cli.output;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.Code;
import rekal.search.SearchResult;

/** The parts that every answer about a session is made of. */
record SessionText(Console console) {
    static final String INDENT = "  ";

    String heading(StoredSession session, Instant time, @Nullable String sha) {
        String author = session.author() == null ? "" : "  " + Text.oneLine(session.author());
        String commit = sha == null ? "" : "  " + Text.shortHash(sha);
        String date = console.date(time);
        String title = Text.cut(
                Text.oneLine(session.title()), Math.max(20, console.width() - (date + author + commit).length() - 2));
        return date + author + console.styled(Style.COMMIT, commit) + "  " + console.styled(Style.BOLD, title);
    }

    static String of(Code code) {
        String lines = Text.count(code.written(), "line");
        return "code "
                + switch (code.state()) {
                    case ALIVE ->
                        Math.clamp(100L * code.alive() / code.written(), 1, 100) + "% alive ("
                                + Text.grouped(code.alive()) + " of " + lines + ")";
                    case IN_PROGRESS -> "in progress (" + lines + ")";
                    case REVERTED, REPLACED, ABANDONED -> code.state().label() + " (" + lines + ")";
                };
    }

    /** Wraps by the plain text, then styles each line's part of it. */
    List<String> passage(String role, String snippet, List<SearchResult.Highlight> highlights) {
        String label = role + ": ";
        List<String> lines = new ArrayList<>();
        for (int from = 0; from < snippet.length(); ) {
            int room = console.width() - INDENT.length() - (from == 0 ? label.length() : 0);
            int space = snippet.length() - from <= room ? -1 : snippet.lastIndexOf(' ', from + room);
            int to = space > from
                    ? space
                    : snippet.length() - from <= room || snippet.indexOf(' ', from) < 0
                            ? snippet.length()
                            : snippet.indexOf(' ', from);
            lines.add(INDENT
                    + (from == 0 ? console.styled(Style.NAME, label) : "")
                    + highlighted(snippet, highlights, from, to));
            from = to + 1;
        }
        return lines;
    }

    private String highlighted(String snippet, List<SearchResult.Highlight> highlights, int from, int to) {
        StringBuilder line = new StringBuilder();
        int copied = from;
        for (SearchResult.Highlight match : console.hasColour() ? highlights : List.<SearchResult.Highlight>of()) {
            if (match.start() >= copied && match.end() <= to) {
                line.append(Text.safe(snippet.substring(copied, match.start())))
                        .append(console.styled(Style.MATCH, snippet.substring(match.start(), match.end())));
                copied = match.end();
            }
        }
        return line.append(Text.safe(snippet.substring(copied, to))).toString();
    }
}
