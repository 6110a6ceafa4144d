package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import rekal.capture.ledger.StoredSession;
import rekal.search.SearchResult;

/** A search's results for a person: three parts a hit, saying what it is, what was said, and how to read on. */
public record SearchText(Console console) {
    private static final String INDENT = "  ";

    public void print(SearchResult result) {
        boolean first = true;
        for (SearchResult.Hit hit : result.hits()) {
            if (!first) {
                console.print("");
            }
            first = false;
            SearchResult.Excerpt best = hit.passages().getFirst();
            console.print(heading(
                    hit.session(), requireNonNullElse(best.time(), hit.session().startedAt())));
            passage(best).forEach(console::print);
            console.print(INDENT
                    + console.styled(
                            Style.DIM,
                            "rekal show " + best.shortId() + " --turn " + best.turn()
                                    + (best.role().equals("tool") ? " --full" : "")));
        }
    }

    private String heading(StoredSession session, Instant time) {
        String author = session.author() == null ? "" : "  " + Text.oneLine(session.author());
        String commit = session.commitAfter(time)
                .map(made -> "  " + Text.shortHash(made.sha()))
                .orElse("");
        String date = console.date(time);
        String title = Text.cut(
                Text.oneLine(session.title()), Math.max(20, console.width() - (date + author + commit).length() - 2));
        return date + author + console.styled(Style.COMMIT, commit) + "  " + console.styled(Style.BOLD, title);
    }

    /** Wraps by the plain text, then styles each line's part of it. */
    private List<String> passage(SearchResult.Excerpt excerpt) {
        String label = excerpt.role() + ": ";
        String snippet = excerpt.snippet();
        List<String> lines = new ArrayList<>();
        for (int from = 0; from < snippet.length(); ) {
            int room = console.width() - INDENT.length() - (from == 0 ? label.length() : 0);
            int space = snippet.length() - from <= room ? -1 : snippet.lastIndexOf(' ', from + room);
            int to = space > from
                    ? space
                    : snippet.length() - from <= room || snippet.indexOf(' ', from) < 0
                            ? snippet.length()
                            : snippet.indexOf(' ', from);
            lines.add(INDENT + (from == 0 ? console.styled(Style.NAME, label) : "") + highlighted(excerpt, from, to));
            from = to + 1;
        }
        return lines;
    }

    private String highlighted(SearchResult.Excerpt excerpt, int from, int to) {
        StringBuilder line = new StringBuilder();
        int copied = from;
        for (SearchResult.Highlight match :
                console.hasColour() ? excerpt.highlights() : List.<SearchResult.Highlight>of()) {
            if (match.start() >= copied && match.end() <= to) {
                line.append(Text.safe(excerpt.snippet().substring(copied, match.start())))
                        .append(console.styled(Style.MATCH, excerpt.snippet().substring(match.start(), match.end())));
                copied = match.end();
            }
        }
        return line.append(Text.safe(excerpt.snippet().substring(copied, to))).toString();
    }
}
