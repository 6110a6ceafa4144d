package rekal.search.quote;

import org.jspecify.annotations.Nullable;
import rekal.search.statement.Label;

/** What can speak for or against a quote. Each is 0 or 1 unless it says otherwise, and has a row in {@code weights.tsv}. */
public enum Feature {
    /** How well its words match the code in question, from 0 to 1. The next six are measured in the same way. */
    CODE,
    COMMENT,
    /** The name of the function or type around the code. */
    DECLARATION,
    NEARBY_CODE,
    /** The subject of the code's commit, and the name of its file. */
    COMMIT_SUBJECT,
    /** What was said just before the edit. */
    TASK,
    /** The words of a search, of a digest's topic or of an error. */
    QUERY,
    /** How well the whole paragraphs that it is from match the code. A reason often follows the sentence that names the code. */
    PARAGRAPH,
    /** It has a word of the code that is rare, and that the session does not use throughout. */
    RARE_WORD,
    /** It has an identifier or a phrase of the query that no other session has. This outweighs all else. */
    EXACT_MATCH,
    /** It names the file that a digest is about, or something that the file declares. */
    FILE_NAME,
    /** How much other turns say the same, on a logarithmic scale. */
    ECHO,
    /** The share of its words that the messages of its session's commits have, from 0 to 1. */
    COMMIT_MESSAGE,
    /** It is from the body of a commit's message. */
    COMMIT_BODY,
    /** It belongs to the first of a branch's several commits, which mostly sets out the purpose. */
    FIRST_COMMIT,
    /** The weight that a note's writer gave it, from 1 to 3. */
    WRITERS_WEIGHT,
    /** What the notes of a note's call weigh together, against those of the largest call. A small one is mostly a follow-up. */
    NOTES_OF_CALL,
    /** The same for the lines that they explain, as a square root. */
    LINES_OF_CALL,
    /** It is a goal, but not of the main call. Most such only answer a review, and the decisions tell the others. */
    SIDE_GOAL,
    /** It is a goal, below a heading that has the title of its work. */
    GOAL_IN_HEADING,

    REASON(Label.REASON),
    CAUSE(Label.CAUSE),
    FAULT(Label.FAULT),
    NEGATION(Label.NEGATION),
    DECISION(Label.DECISION),
    OUTCOME(Label.OUTCOME),
    REJECTION(Label.REJECTION),
    BACKGROUND(Label.BACKGROUND),
    CHORE(Label.CHORE),
    RULE(Label.RULE),
    REVERSAL(Label.REVERSAL),
    HEDGE(Label.HEDGE),
    /** It gives a reason, and the query asks for one. */
    ASKED_REASON,
    /** It is very short, or is cut off from what comes before or after it. */
    FRAGMENT,
    CODE_LIKE,
    /** The share of its characters that are in ordinary words, from 0 to 1. */
    PLAIN_WORDS,
    /** The share of its characters that are between backticks, from 0 to 1. Such a text lists what was changed, and not why. */
    CODE_SPANS,
    /** The logarithm of how many paragraphs, headings and list items it runs through. Each matches some word by chance. */
    BLOCKS,
    /** The logarithm of its length, which is 0 at 100 characters. */
    LENGTH,
    LIST_ITEM,
    /** It has several items of a list. */
    LIST,
    /** How near it is to the start of its turn, or a note to the first call, from 0 to 1. */
    OPENING,

    HUMAN,
    PLAN,
    /** The agent's last turn before the person speaks again. */
    CLOSING,
    /** A compaction summary, which matches everything and retells what other turns said at first hand. */
    SUMMARY,
    /** The logarithm of the turn's length. A long turn is about many things. */
    LONG_TURN,
    /** A short turn of the agent between two tool calls. */
    IN_PASSING,
    /** A person's turn that asks a question. */
    QUESTION,
    GOAL,
    /** A person says no, and not just to a question. Of a note: it is a rejection or a rule. */
    REFUSAL,
    OPEN_END,
    /** The search's score for its passage, in standard deviations. */
    PASSAGE,
    /** Its exchange edited no file. */
    ONLY_TALK,

    /** 1 for the turns just before and after the edit, and less with each turn further away. */
    NEAR_EDIT,
    SAME_EXCHANGE,
    /** 1 for the request that led to the edit, 1/2 for the request before, and so on. */
    REQUEST,
    /** A short reply such as "yes" answered it, and the edit followed. */
    AGREED_TO,
    /** It is the option that a reply such as "do b" picked. */
    PICKED_OPTION,
    /** The code that it is about is gone, or never landed. */
    DEAD,

    /** A note's lines include the code in question. */
    COVERS,
    /** They include only a line that the code grew from. */
    EARLIER_FORM,
    /** The logarithm of how many lines the range has that covers the code. */
    RANGE_WIDTH,
    /** The logarithm of how many ranges the note has. */
    RANGES,
    /** The share of its lines, or of those that its exchange wrote, that are among those in question, from 0 to 1. */
    FOCUS,
    /** It was written for the code's own commit. */
    SAME_COMMIT,
    /** Its session did not write the code, which only lies between its lines. */
    OTHER_WRITER,
    /** How well the statements that it cites match the code and the lines around it. */
    CITED_CODE,

    /** How much its score as the reason for some lines is above that of a weak one. */
    FIT,
    /** It is a note. */
    NOTE,
    /** How well its words match those that a change takes out of the code, from 0 to 1. */
    LOST_CODE,
    /** The same for those that the change puts in. A reason that they match is mostly still served. */
    NEW_CODE,
    /** In a few words it names the lines and gives a reason or a rule. */
    OUTRIGHT,
    /** The change puts nothing in the place of its lines. */
    DELETED,
    /** The change gives its line another value, or turns its test around. */
    ALTERED,
    /** The change reverses most of the commit that it was said for. */
    REVERSED,
    /** The logarithm of how many lines are taken out in one piece with its own, beyond a few. */
    LOST_LINES,
    /** Its lines are a whole function or type, which is mostly deleted once nothing uses it. */
    UNUSED,
    /** The logarithm of how many lines the whole change has, within bounds. What a large one takes out, it mostly does in another way. */
    CHANGE_SIZE,
    /** The share of the change that reverses its commit, from 0 to 1. */
    SHARE_OF_CHANGE,
    /** It stands right before or after the best quote of its turn. */
    ADJOINS,
    /** How much the other quotes that are shown with it add, on a logarithmic scale. */
    FURTHER_QUOTES,
    /** How many quotes of its turn are chosen already. */
    SAME_TURN,
    /** Its greatest similarity to a chosen quote, from 0 to 1. */
    REPETITION;

    private final @Nullable Label label;

    Feature() {
        this(null);
    }

    Feature(@Nullable Label label) {
        this.label = label;
    }

    /** Null unless the feature is that a quote has this label. */
    @Nullable
    Label label() {
        return label;
    }
}
