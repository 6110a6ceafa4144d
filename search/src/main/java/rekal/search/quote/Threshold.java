package rekal.search.quote;

/** The cut-offs that go with the weights. Each has a row in {@code weights.tsv}. */
public enum Threshold {
    /** A quote with a lower score is never chosen. */
    LEAST_SCORE,
    /** A quote that is so far behind the best is left out. */
    BEHIND_BEST,
    /** A turn is quoted a second time only for a quote that is at most so far behind the best. */
    CLOSE_TO_BEST,
    /** Sessions that did not write the code are quoted only if one quote of theirs has this score. */
    CONVINCING,
    /** A third reason that is so far behind the best is weak. */
    WEAK_REASON,
    /** With this score, a commit's message takes the place of a weak third reason. */
    TELLING_MESSAGE,
    /** A paragraph of a large commit's message needs this score by its words alone. */
    ABOUT_THE_CODE,
    /** A quote from another session must match the line itself so well, or it may be about the next line. */
    ABOUT_THE_LINE,
    /** A quote grows into the next paragraph only for a statement with this score by its words alone. */
    NEW_BLOCK,
    /** A quote with a greater similarity to a chosen one repeats it. */
    REPEATS,
    /** Two quotes with a smaller cosine share a word by chance. */
    RELATED,
    /** Two quotes with this cosine are about the same thing. */
    SAME_MATTER,
    /** A quote is overturned if it has this share of the words for what a later one gives up. */
    NAMES_WHAT_IS_GIVEN_UP,
    /** From this cosine on, one quote counts as an echo of another. */
    ECHOES,
    /** A turn with this share of a topic's words is about the topic. */
    ABOUT_THE_TOPIC,
    /** In such a turn, a quote needs this share. */
    ON_THE_TOPIC,
    /** A topic is told from the sessions that have this share of the best session's score. */
    BEST_SESSIONS,
    /** An exchange is about a file if this share of its edits went there. */
    MOSTLY_THE_FILE,
    /** A quote is about some lines if the terms that it shares with them have this IDF together. */
    NAMES_THE_LINES,
    /** Where the lines have few rare words, this share of them is enough. */
    SHARE_OF_THE_LINES,
    /** Prose is quoted, and not the code beside it, if it has this share of what matches the query. */
    SHARE_IN_PROSE,
    /** A quote is about code that no commit has had if this share of the votes says so. */
    UNCOMMITTED,
    /** Otherwise it stands if this share of the other votes is for lines that are alive. */
    STANDS,
    /** The vote of an exchange as a whole, in the units of IDF in which a quote's words vote. */
    WHOLE_EXCHANGE,
    /** The vote of an identifier or a number is so many times its IDF. */
    NAME_FACTOR,
    /** The vote of a file that the quote names. */
    NAMED_FILE,
    /** A word that only lines of another exchange have votes with this share of its weight. */
    OTHER_EXCHANGE,
    /** Later lines deal with an open end if they have this share of its words. */
    DEALT_WITH
}
