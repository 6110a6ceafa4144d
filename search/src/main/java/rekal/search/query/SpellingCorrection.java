package rekal.search.query;

/**
 * A word of a query that occurs nowhere, and the one that was probably meant.
 *
 * @param applied whether the search used it; a quoted word is searched as typed
 */
public record SpellingCorrection(String typed, String meant, boolean applied) {}
