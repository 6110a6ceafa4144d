package rekal.search.digest;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.session.Titles;

/**
 * Names the pieces of work that have no heading on a page, each on a line of its own. Bots' share one line. If room is
 * short, titles are cut, and the smallest pieces may only be counted.
 */
final class PieceList {
    private static final int LONGEST_SHORT_TITLE = 40;
    private static final String ALSO = "- By bots: ";
    private static final String SEPARATOR = "; ";

    private final List<PieceOfWork> pieces;
    private final Layout layout;
    private final String heading;

    /** What is printed for each piece that is named, by its heading. */
    private final Map<String, String> entries = new HashMap<>();

    private int length;

    /** It takes at most {@code room} characters. */
    PieceList(List<PieceOfWork> pieces, String heading, Layout layout, long room) {
        this.pieces = pieces;
        this.layout = layout;
        this.heading = layout.heading(heading);
        int frame = this.heading.length() + ALSO.length();
        boolean compact = frame
                        + pieces.stream()
                                .mapToLong(piece -> entryOf(piece, false).length())
                                .sum()
                > room;
        frame += compact ? count(pieces.size()).length() : 0;
        if (pieces.isEmpty() || frame > room) {
            return;
        }
        length = frame;
        Comparator<PieceOfWork> byImportance = Comparator.comparing(PieceOfWork::isByBot)
                .thenComparing(PieceOfWork::kind)
                .thenComparingInt(piece -> -piece.commits().size());
        for (PieceOfWork piece : pieces.reversed().stream().sorted(byImportance).toList()) {
            String entry = entryOf(piece, compact);
            if (length + entry.length() <= room) {
                entries.put(piece.heading(), entry);
                length += entry.length();
            }
        }
    }

    private String entryOf(PieceOfWork piece, boolean brief) {
        if (!brief && !piece.isByBot()) {
            return "- " + layout.headingOf(piece) + "\n";
        }
        String title = Titles.cut(piece.title(), LONGEST_SHORT_TITLE);
        String words =
                piece.kind() == PieceOfWork.Kind.COMMIT ? ": " + title + (title.equals(piece.title()) ? "" : "…") : "";
        String entry = layout.shown(piece.name() + words)
                + layout.mark(piece.standing().withSubject(null));
        return piece.isByBot() ? entry + SEPARATOR : "- " + piece.kind().noun() + " " + entry + "\n";
    }

    private static String count(long leftOut) {
        return "- Left out: " + leftOut + " more\n";
    }

    /** At most so many characters are printed. */
    int length() {
        return length;
    }

    /** The characters that are spared if a piece gets a heading. */
    int lengthOf(String heading) {
        return entries.getOrDefault(heading, "").length();
    }

    /** How many pieces are neither named here nor among some headings. */
    long leftOut(Set<String> headings) {
        return pieces.stream()
                .map(PieceOfWork::heading)
                .filter(own -> !headings.contains(own) && !entries.containsKey(own))
                .count();
    }

    String render(Set<String> headings) {
        Predicate<PieceOfWork> sharesALine = PieceOfWork::isByBot;
        String shared = joined(sharesALine, headings);
        long leftOut = leftOut(headings);
        String lines = joined(sharesALine.negate(), headings)
                + (shared.isEmpty() ? "" : ALSO + shared.substring(0, shared.length() - SEPARATOR.length()) + "\n")
                + (leftOut == 0 ? "" : count(leftOut));
        return length == 0 || lines.isEmpty() ? "" : heading + lines;
    }

    private String joined(Predicate<PieceOfWork> wanted, Set<String> headings) {
        return pieces.stream()
                .filter(wanted)
                .map(PieceOfWork::heading)
                .filter(own -> !headings.contains(own))
                .map(own -> entries.getOrDefault(own, ""))
                .collect(Collectors.joining());
    }
}
