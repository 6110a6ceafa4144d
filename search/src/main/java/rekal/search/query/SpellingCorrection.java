package rekal.search.query;

import static org.apiguardian.api.API.Status.STABLE;

import org.apiguardian.api.API;

/**
 * A word of a query that occurs nowhere, and the one that was probably meant.
 *
 * @param applied whether the search used it; a quoted word is searched as typed
 */
@API(status = STABLE)
public record SpellingCorrection(String typed, String meant, boolean applied) {}
