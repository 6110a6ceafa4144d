package rekal.search.digest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/** Asks the judge once about each quote or note, and squares the answer with what became of the quote's commit. */
final class Verdicts {
    private final Judge judge;
    private final Outline outline;
    private final Map<Quote, Optional<Point>> known = new HashMap<>();

    Verdicts(Judge judge, Outline outline) {
        this.judge = judge;
        this.outline = outline;
    }

    /** With its standing. Empty if it has no place in the digest. */
    Optional<Candidate<Said>> on(Candidate<Said> candidate) {
        Point point = candidate.detail().point();
        if (point.isOfAMessage()) {
            return Optional.of(candidate);
        }
        return known.computeIfAbsent(
                        candidate.quote(), quote -> standingOf(point, quote).flatMap(own -> judged(point, own)))
                .map(judged -> Said.with(candidate, judged));
    }

    private Optional<Standing> standingOf(Point point, Quote quote) {
        StoredNote note = point.note();
        return note == null ? judge.of(quote, point.kind().claim()) : judge.of(note);
    }

    private Optional<Point> judged(Point point, Standing own) {
        Standing ofCommit = outline.standingOf(point.commit());
        // A design whose own lines are unknown went with its commit.
        if (own.equals(Standing.UNKNOWN) && point.kind().claim() == Claim.DESIGN && ofCommit.isDead()) {
            return outline.undid(ofCommit) ? Optional.empty() : Optional.of(point.with(ofCommit));
        }
        boolean neverLanded = own.isDead() && own.state() != Standing.State.REPLACED;
        return Optional.of(point.with(own).filedUnder(neverLanded ? null : point.commit()));
    }

    List<Point> onAll(List<Candidate<Said>> candidates) {
        return candidates.stream()
                .flatMap(candidate -> on(candidate).stream())
                .map(candidate -> candidate.detail().point())
                .toList();
    }

    boolean leftAnyOut() {
        return known.containsValue(Optional.empty());
    }
}
