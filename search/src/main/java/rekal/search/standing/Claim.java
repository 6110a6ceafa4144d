package rekal.search.standing;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** What a quote says of the code, which decides what it takes for the quote to stand. */
@API(status = INTERNAL)
public enum Claim {
    /** A goal, a cause or a decision. It stands while the lines that came of it are there. */
    DESIGN,
    /** It stands while the rejected code is absent. */
    REJECTION,
    /** It stands until a commit deals with it. */
    OPEN_END
}
