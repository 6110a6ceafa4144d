package rekal.search.digest;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/**
 * All that a page may choose from, each filed under its commit and with its standing.
 *
 * @param requests the prompt that opens each session's turns
 * @param messages from commits
 * @param leftOut how many quotes the judge kept off the page
 */
record Offers(
        List<Candidate<Said>> statements, List<Candidate<Said>> requests, List<Candidate<Said>> messages, int leftOut) {
    static Offers of(Digester digester) {
        Outline outline = digester.outline();
        List<TurnRange> ranges = digester.ranges();
        List<List<Candidate<Said>>> found = ranges.parallelStream()
                .map(range -> PointFinder.in(range, digester.splitter()))
                .toList();
        List<Candidate<Said>> statements = new ArrayList<>();
        List<Candidate<Said>> requests = new ArrayList<>();
        for (int at = 0; at < ranges.size(); at++) {
            TurnRange range = ranges.get(at);
            found.get(at).forEach(candidate -> filed(candidate, range, outline).ifPresent(statements::add));
            PointFinder.request(range, digester.splitter())
                    .flatMap(request -> filed(request, range, outline))
                    .ifPresent(requests::add);
        }
        Map<Quote, Standing> standings = digester.judge()
                .of(claimsOf(Stream.concat(statements.stream(), requests.stream()).toList()));
        return new Offers(
                judged(statements, standings, outline),
                judged(requests, standings, outline),
                new MessageFinder(outline, digester.request().filters(), digester.splitter()).find(),
                statements.size() + requests.size() - standings.size());
    }

    /** Empty if it only repeats its commit's subject. */
    private static Optional<Candidate<Said>> filed(Candidate<Said> candidate, TurnRange range, Outline outline) {
        Quote quote = candidate.quote();
        TurnRange.Leads leads = range.leads().get(quote.turn().index());
        String commit = leads == null ? null : outline.commitOf(quote, leads).orElse(null);
        return outline.isOnlyTheSubject(quote, commit)
                ? Optional.empty()
                : Optional.of(Said.with(candidate, candidate.detail().point().filedUnder(commit)));
    }

    static Map<Quote, Claim> claimsOf(List<Candidate<Said>> candidates) {
        Map<Quote, Claim> claims = new LinkedHashMap<>();
        candidates.forEach(candidate ->
                claims.put(candidate.quote(), candidate.detail().kind().claim()));
        return claims;
    }

    /** A design whose own lines are unknown went with its commit, if that was undone. One that never landed has no commit. */
    private static List<Candidate<Said>> judged(
            List<Candidate<Said>> candidates, Map<Quote, Standing> standings, Outline outline) {
        List<Candidate<Said>> kept = new ArrayList<>();
        for (Candidate<Said> candidate : candidates) {
            Point point = candidate.detail().point();
            Standing own = standings.get(candidate.quote());
            Standing ofCommit = outline.standingOf(point.commit());
            boolean wentWithIt =
                    Standing.UNKNOWN.equals(own) && point.kind().claim() == Claim.DESIGN && ofCommit.isDead();
            if (own != null && !(wentWithIt && outline.undid(ofCommit))) {
                boolean landed = !own.isDead() || own.state() == Standing.State.REPLACED;
                Point judged = point.with(wentWithIt ? ofCommit : own);
                kept.add(Said.with(candidate, landed ? judged : judged.filedUnder(null)));
            }
        }
        return kept;
    }

    Offers keeping(Predicate<Point> wanted) {
        UnaryOperator<List<Candidate<Said>>> kept = candidates -> candidates.stream()
                .filter(candidate -> wanted.test(candidate.detail().point()))
                .toList();
        return new Offers(kept.apply(statements), kept.apply(requests), kept.apply(messages), leftOut);
    }

    List<Candidate<Said>> statementsAndMessages() {
        return Stream.concat(statements.stream(), messages.stream()).toList();
    }

    List<Point> points() {
        return statements.stream().map(candidate -> candidate.detail().point()).toList();
    }

    /** The one standing of all designs whose code is known, if there are several and it needs a mark. */
    Optional<Standing> sharedMark() {
        List<Standing> known = points().stream()
                .filter(point -> point.kind().claim() == Claim.DESIGN)
                .map(Point::standing)
                .filter(standing -> !standing.equals(Standing.UNKNOWN))
                .toList();
        return known.size() > 1 && Set.copyOf(known).size() == 1
                ? Optional.of(known.getFirst()).filter(standing -> standing.warning().isPresent())
                : Optional.empty();
    }
}
