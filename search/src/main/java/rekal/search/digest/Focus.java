package rekal.search.digest;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Set;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredTurn;

/** How much a statement bears on what a digest is about: a factor for its odds, of which 0 leaves it out. */
@API(status = INTERNAL)
@FunctionalInterface
public interface Focus {
    Focus EVERYTHING = (_, _, _) -> 1;

    double on(StoredTurn turn, String text, Set<String> terms);

    default Focus and(Focus other) {
        return (turn, text, terms) -> on(turn, text, terms) * other.on(turn, text, terms);
    }
}
