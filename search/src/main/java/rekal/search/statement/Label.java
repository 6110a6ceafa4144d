package rekal.search.statement;

/** What a statement does. It can have several labels, or none. {@code cues.tsv} has an example of each. */
public enum Label {
    /** Says why, or what something is for. */
    REASON,
    /** Asks for a reason. */
    WHY,
    /** Names the cause of a fault. */
    CAUSE,
    /** Tells of something that is wrong, or that would be. */
    FAULT,
    /** Takes one way rather than another. */
    DECISION,
    /** Says how something is from now on, or should be. */
    OUTCOME,
    /** Turns an idea down. */
    REJECTION,
    /** Leaves something to be done. */
    OPEN,
    /** Says outright that some work is put off. It is surer than {@link #OPEN}, whose words also describe code. */
    DEFERRAL,
    /** Stands below a heading such as "Context" or "Problem". */
    BACKGROUND,
    /** States a goal outright, or stands below the heading "Goal". */
    GOAL,
    /** Asks for some work, or reports it done. */
    ACTION,
    /** Says no. */
    REFUSAL,
    /** Tells the agent that it got something wrong. */
    PUSHBACK,
    /** Says how things are to be done in general. */
    RULE,
    /** Tells the agent what not to do, or what to prefer. */
    INSTRUCTION,
    /** Is about the case at hand, as with "this" or "for now". */
    PARTICULAR,
    /** Speaks of "the person", as a note does of what a person chose. */
    PERSON,
    /** Says that some code is wrong as it stands. */
    OBJECTION,
    /** Has a "not". */
    NEGATION,
    /** Says that something is given up. */
    REVERSAL,
    /** Forbids or turns down what it names next. */
    PROHIBITION,
    /** Asks for something that was there before. */
    RESTORATION,
    /** Only says what the agent will do next, or asks whether it should. */
    NARRATION,
    /** Reports progress, such as passing tests. */
    PROGRESS,
    /** Is about the upkeep that every change has: tests, lint, merges and review threads. */
    CHORE,
    /** Only guesses. */
    HEDGE,
    /** Points to something that only those in the conversation had before them, such as "issue #2" or "line 40". */
    REFERENCE,
    /** Makes no sense without the statement before it. */
    CONTINUATION,
    /** Opens with words that add nothing, such as "Good catch". */
    INTERJECTION,
    /** Says nothing in particular, such as "yes, go ahead". */
    FILLER
}
