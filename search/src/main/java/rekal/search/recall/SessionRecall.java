package rekal.search.recall;

import java.util.List;
import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.search.digest.DigestPage;
import rekal.search.digest.Point;
import rekal.search.quote.Shortener;

/** Reminds an agent of a whole session, from the points of its digest. It leaves out those whose code is gone or never landed. */
public final class SessionRecall {
    private static final int LONGEST_LINE = 140;
    private static final int LONGEST_NOTE = 220;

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
                        Hashes.text("compacted " + session.turnCount()), text.toString(), session.id(), turnOf(first, session)));
    }

    /** For another session that starts where this one ended: its first goal, its last decision and its last open end. */
    public static Optional<Reminder> unfinished(StoredSession session, DigestPage digest) {
        List<Point> points = current(digest.points());
        String lines = firstOf(points, Point.Kind.GOAL, "Goal: ")
                + firstOf(points.reversed(), Point.Kind.DECISION, "Last: ")
                + firstOf(points.reversed(), Point.Kind.OPEN, "Open: ");
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        int lastTurn = points.stream().mapToInt(point -> turnOf(point, session)).max().orElse(0);
        return Optional.of(
                new Reminder(Hashes.text("branch"), "unfinished work on this branch:" + lines, session.id(), lastTurn));
    }

    private static List<Point> current(List<Point> points) {
        return points.stream().filter(point -> !point.standing().isDead()).toList();
    }

    private static String firstOf(List<Point> points, Point.Kind kind, String caption) {
        return points.stream()
                .filter(point -> point.kind() == kind)
                .findFirst()
                .map(point -> "\n" + caption + briefly(point))
                .orElse("");
    }

    /** A note ends with its reason, so it is given more room. */
    private static String briefly(Point point) {
        StoredNote note = point.note();
        if (note == null) {
            return Shortener.of(point.text(), LONGEST_LINE);
        }
        return (note.reworded() ? "(reworded note) " : "(model's note) ") + Shortener.of(point.text(), LONGEST_NOTE);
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
