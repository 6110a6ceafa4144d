package rekal.search;

import java.util.OptionalDouble;

/**
 * Tells an answer from what is merely nearest. A ranking cannot, since its scores are relative: something is always first.
 *
 * <p>A text's <em>evidence</em> is its {@link QueryCoverage}, with an allowance for a long query, of which no answer has every
 * word. bench/README.md says how well the constants do.
 *
 * @param terms how many the query has
 */
record Confidence(int terms) {
    private static final double ENOUGH_EVIDENCE = 0.84;

    /** With this coverage, a text has all that matters of the query, and nothing else is asked. */
    private static final double NEARLY_ALL = 0.9;

    private static final double LENGTH_WEIGHT = 0.3;
    private static final int LONG_QUERY = 12;
    private static final double ABSENT_WEIGHT = 0.35;
    private static final double MEANING_WEIGHT = 1.8;

    /** In a large ledger, some passage is about this close to any query. */
    private static final double CLOSENESS_BY_CHANCE = 0.37;

    /** A commit has no vector to confirm its words, so in a long history it needs this much more. */
    private static final double COMMIT_MARGIN = 0.26;

    /** A note is as short as a question, and comes near more easily than a passage, so in a large ledger it needs this much more. */
    private static final double NOTE_MARGIN = 0.2;

    /** From this many texts on, chance matches count in full. */
    private static final int MANY_TEXTS = 1000;

    /**
     * What speaks for the first session, or for one note.
     *
     * @param coverage the greatest among its best passages
     * @param absent the share of the query that no passage at all has
     * @param closeness of its best passages by meaning; empty without a model
     * @param passages how many were searched
     */
    record Support(double coverage, double absent, OptionalDouble closeness, int passages) {
        static final Support NONE = new Support(0, 0, OptionalDouble.empty(), 0);
    }

    boolean answers(Support session) {
        return answers(session, 0);
    }

    boolean answersAsANote(Support note) {
        return answers(note, NOTE_MARGIN * chanceAmong(note.passages()));
    }

    private boolean answers(Support session, double margin) {
        // In a small ledger most words are absent, so that says little.
        double absent = session.absent() * session.passages() / (session.passages() + MANY_TEXTS);
        double chance = CLOSENESS_BY_CHANCE * chanceAmong(session.passages());
        double meaning = session.closeness().orElse(chance) - chance;
        return session.passages() > 0
                && reaches(
                        session.coverage(),
                        ENOUGH_EVIDENCE + margin + ABSENT_WEIGHT * absent - MEANING_WEIGHT * meaning);
    }

    /** For the best of so many commits. */
    boolean answers(double coverage, int commits) {
        return reaches(coverage, ENOUGH_EVIDENCE + COMMIT_MARGIN * chanceAmong(commits));
    }

    /** Whether a commit's words would do for a passage. */
    boolean mayAnswer(double coverage) {
        return reaches(coverage, ENOUGH_EVIDENCE);
    }

    private boolean reaches(double coverage, double evidence) {
        return coverage >= NEARLY_ALL
                || coverage + LENGTH_WEIGHT * Math.log(Math.clamp(terms, 1, LONG_QUERY)) >= evidence;
    }

    /** From 0 to 1. The best of many texts is high by chance. */
    private static double chanceAmong(int texts) {
        return Math.min(1, Math.log1p(texts) / Math.log(MANY_TEXTS));
    }
}
