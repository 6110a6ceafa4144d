package rekal.search.digest;

import java.util.Map;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/** Gives the quotes of conversations their standing, all at once. */
@FunctionalInterface
public interface Judge {
    /** The answer lacks those that have no place in the digest. */
    Map<Quote, Standing> of(Map<Quote, Claim> claims);
}
