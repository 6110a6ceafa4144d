package rekal.engine.digest;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.redact.Redactor;
import rekal.engine.core.ReadView;
import rekal.search.Provenance;
import rekal.search.digest.Judge;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;

/**
 * Judges a digest's quotes as of HEAD. For a range it first leaves out what the range's end lacks, and if HEAD lacks that
 * end, it goes by the end alone.
 *
 * @param wanted tests the standing that a quote would be shown with
 */
record StandingJudge(ReadView view, @Nullable RangeEnd end, Predicate<Standing> wanted) implements Judge {
    @Override
    public Map<Quote, Standing> of(Map<Quote, Claim> claims) {
        if (claims.isEmpty()) {
            return Map.of();
        }
        Provenance provenance = view.linksOf(List::of);
        Map<Quote, Standing> standings = view.index((snapshot, _) -> {
            if (end == null) {
                return lookUp(provenance.standingIn(snapshot), claims);
            }
            Map<Quote, Standing> atTheEnd = lookUp(provenance.standingIn(snapshot, end.commit()), claims);
            atTheEnd.values().removeIf(standing -> standing.warning().isPresent());
            if (!end.isBehindHead()) {
                return atTheEnd;
            }
            Map<Quote, Claim> left = new HashMap<>(claims);
            left.keySet().retainAll(atTheEnd.keySet());
            Map<Quote, Standing> today = lookUp(provenance.standingIn(snapshot), left);
            today.replaceAll((_, standing) -> end.shown(standing));
            return today;
        });
        standings.values().removeIf(wanted.negate());
        Redactor redactor = Redactor.of(view.repository());
        Map<String, String> subjects = new HashMap<>();
        standings.replaceAll((_, standing) -> standing.subject() == null
                ? standing
                : new Standing(
                        standing.state(),
                        standing.commit(),
                        subjects.computeIfAbsent(standing.subject(), redactor::redact)));
        return standings;
    }

    private static Map<Quote, Standing> lookUp(StandingLookup lookup, Map<Quote, Claim> claims) throws IOException {
        lookup.prepare(claims.keySet().stream()
                .map(quote -> quote.turn().source())
                .distinct()
                .toList());
        Map<Quote, Standing> standings = new HashMap<>();
        for (Map.Entry<Quote, Claim> claim : claims.entrySet()) {
            standings.put(claim.getKey(), lookup.of(claim.getKey(), claim.getValue()));
        }
        return standings;
    }
}
