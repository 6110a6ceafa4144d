package rekal.cli.ui;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.cli.view.DigestView;
import rekal.search.digest.DigestPage;
import rekal.search.digest.Point;

/**
 * A statement of a digest, with what the page needs beyond its JSON.
 *
 * @param label its kind, unless its heading says that
 * @param said for each of its sources, the words to mark in that turn
 */
record DigestLine(DigestView.Statement statement, @Nullable String label, String speaker, List<String> said) {
    static List<DigestLine> allOf(DigestPage page) {
        List<DigestView.Statement> statements = DigestView.Statement.allOf(page);
        boolean amongNotes = page.hasNotes();
        List<DigestLine> lines = new ArrayList<>();
        for (Point point : page.points()) {
            DigestView.Statement statement = statements.get(lines.size());
            boolean labelled = !point.isOfAMessage()
                    && !statement.heading().equals(point.kind().heading());
            lines.add(new DigestLine(
                    statement,
                    labelled ? point.kind().label() : null,
                    point.speaker(amongNotes),
                    point.sources().stream()
                            .map(source -> saidIn(source, point))
                            .toList()));
        }
        return lines;
    }

    /** A note's own words are in no turn. */
    private static String saidIn(Point.Source source, Point point) {
        StoredNote note = point.note();
        if (note == null) {
            return point.text();
        }
        return note.cites().stream()
                .filter(cited -> cited.sessionId().equals(source.sessionId()) && cited.turn() == source.turn())
                .map(cited -> cited.text())
                .findFirst()
                .orElse("");
    }
}
