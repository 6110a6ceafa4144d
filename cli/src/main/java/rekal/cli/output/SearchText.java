package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import rekal.index.link.Code;
import rekal.index.link.Footprint;
import rekal.search.SearchResult;

/** A search's results for a person: three parts a hit, saying what it is, what was said, and how to read on. */
public record SearchText(Console console) {
    public void print(SearchResult result) {
        SessionText text = new SessionText(console);
        boolean first = true;
        for (SearchResult.Hit hit : result.hits()) {
            if (!first) {
                console.print("");
            }
            first = false;
            SearchResult.Excerpt best = hit.passages().getFirst();
            Instant time = requireNonNullElse(best.time(), hit.session().startedAt());
            Code code = hit.footprint().code();
            console.print(text.heading(
                    hit.session(),
                    time,
                    hit.footprint().commitAfter(time).map(Footprint.Made::sha).orElse(null)));
            text.passage(best.role(), best.snippet(), best.highlights()).forEach(console::print);
            console.print(SessionText.INDENT
                    + console.styled(
                            Style.DIM,
                            "rekal show " + best.shortId() + " --turn " + best.turn()
                                    + (best.role().equals("tool") ? " --full" : "")
                                    + (code == null ? "" : "  # " + SessionText.of(code))));
        }
    }
}
