package rekal.search.digest;

import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/** Gives quotes and notes their standing. That takes time, so it is asked only about those that may be shown. */
public interface Judge {
    /** Empty if the quote has no place in the digest. */
    Optional<Standing> of(Quote quote, Claim claim);

    /** Empty if the note has no place in the digest. */
    Optional<Standing> of(StoredNote note);
}
