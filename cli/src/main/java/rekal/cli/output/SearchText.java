package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.text.Shell;
import rekal.index.link.Code;
import rekal.index.link.Footprint;
import rekal.search.SearchResult;

/** A search's results for a person: three parts a hit, saying what it is, what was said, and how to read on. */
public record SearchText(Console console, boolean explain) {
    /** A shorter snippet is printed again rather than referred to. */
    private static final int FOLDED_FROM = 80;

    public void print(SearchResult result) {
        SessionText text = new SessionText(console);
        Set<String> shown = new HashSet<>();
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
            if (shown.add(best.snippet()) || best.snippet().length() < FOLDED_FROM) {
                text.passage(best.role(), best.snippet(), best.highlights()).forEach(console::print);
            } else {
                text.passage(best.role(), "(the same words as above)", List.of())
                        .forEach(console::print);
            }
            if (explain && !hit.signals().isEmpty()) {
                text.passage("score", shares(hit), List.of()).forEach(console::print);
            }
            console.print(SessionText.INDENT
                    + console.styled(
                            Style.DIM,
                            (hit.repository() == null
                                            ? ""
                                            : "cd "
                                                    + Text.oneLine(Shell.quoted(
                                                            hit.repository().toString())) + " && ")
                                    + "rekal show " + best.shortId() + " --turn " + best.turn()
                                    + (best.role().equals("tool") ? " --full" : "")
                                    + (code == null ? "" : "  # " + SessionText.of(code))));
        }
    }

    private static String shares(SearchResult.Hit hit) {
        return hit.signals().entrySet().stream()
                .map(share ->
                        String.format(Locale.ROOT, "%s %+.2f", share.getKey().label(), share.getValue()))
                .collect(Collectors.joining(
                        ", ",
                        String.format(
                                Locale.ROOT,
                                "%.2f = ",
                                hit.signals().values().stream()
                                        .mapToDouble(Double::doubleValue)
                                        .sum()),
                        ""));
    }
}
