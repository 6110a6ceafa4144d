package rekal.search.digest;

import java.util.Optional;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/** Gives the quotes of conversations their standing. That takes time, so it is asked only about those that may be shown. */
@FunctionalInterface
public interface Judge {
    /** Empty if the quote has no place in the digest. */
    Optional<Standing> of(Quote quote, Claim claim);
}
