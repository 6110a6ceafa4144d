package rekal.capture.session;

/** How much of a conversation a {@link Event.LivePath} lists, and so what it means that a stored turn is not listed. */
public enum Coverage {
    /** Every live turn. Any other was taken back. */
    ALL,
    /** As {@link #ALL}, but another file of the session may word the answers differently. Only a missing prompt counts. */
    ALL_PROMPTS,
    /** The latest turns, since the agent may drop old history. Only turns that are missing at the end were taken back. */
    RECENT,
    /** As {@link #RECENT}, and only a missing prompt counts. */
    RECENT_PROMPTS,
    /** Every undone turn. Any other is live. */
    ALL_UNDONE,
    /** Some turns. Nothing follows for the others. */
    SOME,
    /** Some undone turns. Those listed as live may have been undone in another file. */
    SOME_UNDONE;

    /** Whether a turn can be rewound just because the path lacks it. */
    public boolean judgesMissing() {
        return isComplete() || this == RECENT || this == RECENT_PROMPTS;
    }

    public boolean isComplete() {
        return this == ALL || this == ALL_PROMPTS;
    }

    public boolean coversAnswers() {
        return this == ALL || this == RECENT;
    }
}
