package rekal.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.search.SearchResult;

/** Sets a quote. On a terminal it is wrapped, its matches are marked, and its code is coloured in place of its backticks. */
record QuoteText(Console console) {
    private static final Pattern CODE = Pattern.compile("`[^`]+`");

    List<String> lines(String label, String quote, List<SearchResult.Highlight> matches) {
        @Nullable Style[] looks = new Style[quote.length()];
        BitSet dropped = new BitSet();
        if (console.width() < Integer.MAX_VALUE) {
            CODE.matcher(quote).results().forEach(span -> {
                Arrays.fill(looks, span.start(), span.end(), Style.CODE);
                dropped.set(span.start());
                dropped.set(span.end() - 1);
            });
        }
        matches.forEach(match -> Arrays.fill(looks, match.start(), match.end(), Style.MATCH));
        List<String> lines = new ArrayList<>();
        for (int from = 0; from < quote.length(); ) {
            String lead = from == 0 ? label + ": " : "";
            int to = endOfLine(quote, from, console.width() - SessionText.INDENT.length() - lead.length());
            lines.add(SessionText.INDENT + console.styled(Style.NAME, lead) + styled(quote, from, to, looks, dropped));
            from = to + 1;
        }
        return lines;
    }

    /** At the last space that fits, or after a word that is too long for any line. */
    private static int endOfLine(String quote, int from, int room) {
        if (quote.length() - from <= room) {
            return quote.length();
        }
        int space = quote.lastIndexOf(' ', from + room);
        int end = space > from ? space : quote.indexOf(' ', from + 1);
        return end < 0 ? quote.length() : end;
    }

    private String styled(String quote, int from, int to, @Nullable Style[] looks, BitSet dropped) {
        StringBuilder line = new StringBuilder();
        for (int start = from, end = from; start < to; start = end) {
            StringBuilder run = new StringBuilder();
            for (; end < to && looks[end] == looks[start]; end++) {
                if (!dropped.get(end)) {
                    run.append(quote.charAt(end));
                }
            }
            Style look = looks[start];
            line.append(look == null ? Text.safe(run.toString()) : console.styled(look, Text.safe(run.toString())));
        }
        return line.toString();
    }

    /** A score as the sum of its shares, for {@code --explain}. */
    List<String> score(Map<String, Double> shares) {
        double sum = shares.values().stream().mapToDouble(Double::doubleValue).sum();
        String terms = shares.entrySet().stream()
                .map(share -> String.format(Locale.ROOT, "%s %+.2f", share.getKey(), share.getValue()))
                .collect(Collectors.joining(", "));
        return lines("score", String.format(Locale.ROOT, "%.2f = %s", sum, terms), List.of());
    }
}
