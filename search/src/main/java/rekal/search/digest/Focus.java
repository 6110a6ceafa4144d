package rekal.search.digest;

import java.util.Optional;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;

/** Says how a quote bears on what a digest is about. */
@FunctionalInterface
public interface Focus {
    Focus EVERYTHING = _ -> Optional.of(FeatureVector.NONE);

    /** Empty leaves the quote out. */
    Optional<FeatureVector> on(Quote quote);

    default Focus and(Focus other) {
        return quote -> on(quote).flatMap(own -> other.on(quote).map(own::with));
    }
}
