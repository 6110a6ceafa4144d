package rekal.search.standing;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.List;
import org.apiguardian.api.API;
import rekal.search.quote.Quote;

/** Gives quotes their standing at one commit. For one request and one thread, within one reading of the index. */
@API(status = INTERNAL)
public final class StandingLookup {
    /** Reads what is needed for some sessions in one go, which is quicker than one by one. */
    public void prepare(List<String> sessionIds) throws IOException {}

    /** For a quote of a session's turn, with the claim that its own labels make. */
    public Standing of(Quote quote) throws IOException {
        return of(quote, Claim.DESIGN);
    }

    public Standing of(Quote quote, Claim claim) throws IOException {
        return Standing.UNKNOWN;
    }
}
