package rekal.search.quote;

/** The cut-offs that go with the weights. Each has a row in {@code weights.tsv}. */
public enum Threshold {
    /** A quote with a lower score is not chosen on its score. */
    LEAST_SCORE,
    /** A quote that is so far behind the best is left out. */
    BEHIND_BEST,
    /** A quote that is at most so far behind the best of its turn, or of its session, may be shown with it. */
    CLOSE_TO_BEST,
    /** The score that is needed where little else ties a quote to the code: few of its words, or another session. */
    CONVINCING,
    /** A reason with a lower score is weak. */
    WEAK_REASON,
    /** With this score, a commit's message goes before the weak reasons. */
    TELLING_MESSAGE,
    /** A quote with this score by its words alone is about the code. A paragraph of a large commit's message needs it. */
    ABOUT_THE_CODE,
    /** A word with this IDF is rare. */
    RARE,
    /** A quote that matches the line itself less well may be about the next line. */
    ABOUT_THE_LINE,
    /** A line of a note and its neighbours with this weight together do not match a file's by chance. */
    DISTINCTIVE_LINES,
    /** What such a neighbour counts beside its own weight, so that a brace counts too. */
    ANY_NEIGHBOUR,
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
    /** A later commit whose subject has this cosine with an open end has dealt with it. */
    NAMES_AN_OPEN_END,
    /** A turn with this share of a topic's words is about the topic. */
    ABOUT_THE_TOPIC,
    /** In such a turn, a quote needs this share. */
    ON_THE_TOPIC,
    /** A topic is told from the sessions that have this share of the best session's score. */
    BEST_SESSIONS,
    /** An exchange is about a file if this share of its edits went there. */
    MOSTLY_THE_FILE,
    /** On a page of notes, a quote needs this score. */
    BESIDE_NOTES,
    /** A digest has so many notes for the square root of the number of those that score well enough. */
    LINES_OF_A_PAGE,
    /** The same for one of several pieces of work. */
    LINES_OF_A_PIECE,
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
    /** Talk that is only near some edits is about their lines if its words have so many votes. */
    NAMES_NEAR_LINES,
    /** Later lines deal with an open end if they have this share of its words. */
    DEALT_WITH,
    /** A conversation knows of a reason if it has this share of those of its words that the code lacks. */
    KNOWS_THE_REASON
}
