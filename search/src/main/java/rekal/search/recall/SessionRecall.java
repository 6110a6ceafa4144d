package rekal.search.recall;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.search.digest.DigestPage;
import rekal.search.digest.Point;
import rekal.search.quote.Shortener;
import rekal.search.why.Reason;

/** Reminds an agent of a whole session, from the points of its digest. It leaves out those whose code is gone or never landed. */
public final class SessionRecall {
    private static final int LONGEST_LINE = 140;

    /** For all the lines on unfinished work together, so that the last is not cut off. */
    private static final int ROOM_FOR_LINES = 390;

    private SessionRecall() {}

    /** For a session whose own past was compacted away: all the points, no longer than the digest is. */
    public static Optional<Reminder> afterCompaction(StoredSession session, DigestPage digest) {
        boolean ofNotes = digest.hasNotes();
        StringBuilder text = new StringBuilder("what this session settled, with each turn's number"
                + (ofNotes ? " (a line with no speaker is a model's note):" : ":"));
        for (DigestPage.Section section : digest.sections()) {
            List<Point> points = current(section.points());
            text.append(points.isEmpty() ? "" : "\n" + section.heading());
            points.forEach(point -> text.append('\n').append(lineOf(point, session, ofNotes)));
        }
        return current(digest.points()).stream()
                .findFirst()
                .map(first -> new Reminder(
                        Hashes.text("compacted " + session.turnCount()),
                        text.toString(),
                        session.id(),
                        turnOf(first, session)));
    }

    /** For another session that starts where this one ended: its first goal, its last decision and its last open end. */
    public static Optional<Reminder> unfinished(StoredSession session, DigestPage digest) {
        List<Point> points = current(digest.points());
        Map<String, Point> told = new LinkedHashMap<>();
        firstOf(points, Point.Kind.GOAL).ifPresent(point -> told.put("Goal: ", point));
        firstOf(points.reversed(), Point.Kind.DECISION).ifPresent(point -> told.put("Last: ", point));
        firstOf(points.reversed(), Point.Kind.OPEN).ifPresent(point -> told.put("Open: ", point));
        if (told.isEmpty()) {
            return Optional.empty();
        }
        StringBuilder lines = new StringBuilder();
        told.forEach((caption, point) ->
                lines.append('\n').append(caption).append(briefly(point, ROOM_FOR_LINES / told.size())));
        int lastTurn =
                points.stream().mapToInt(point -> turnOf(point, session)).max().orElse(0);
        return Optional.of(
                new Reminder(Hashes.text("branch"), "unfinished work on this branch:" + lines, session.id(), lastTurn));
    }

    private static List<Point> current(List<Point> points) {
        return points.stream().filter(point -> !point.standing().isDead()).toList();
    }

    private static Optional<Point> firstOf(List<Point> points, Point.Kind kind) {
        return points.stream().filter(point -> point.kind() == kind).findFirst();
    }

    /** A note ends with its reason, so it is given all the room that there is. */
    private static String briefly(Point point, int room) {
        StoredNote note = point.note();
        if (note == null) {
            return Shortener.of(point.text(), LONGEST_LINE);
        }
        String label = "(" + Reason.Note.labelOf(note.reworded()) + ") ";
        return label + Shortener.of(point.text(), room - label.length());
    }

    private static String lineOf(Point point, StoredSession session, boolean amongNotes) {
        Point.Source source = point.sources().getFirst();
        return "- [" + (source.sessionId().equals(session.id()) ? "" : source.shortId() + " ") + source.turn() + "] "
                + point.speaker(amongNotes)
                + point.words(text -> Titles.oneLine(text).replace("`", ""));
    }

    /** A note may cite only a subagent's turns. */
    private static int turnOf(Point point, StoredSession session) {
        Point.Source source = point.sources().getFirst();
        return source.sessionId().equals(session.id()) ? source.turn() : 0;
    }
}
