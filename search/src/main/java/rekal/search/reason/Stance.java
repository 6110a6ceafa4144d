package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;

/** Tells by its English wording what a statement does in a conversation: whether it asks, diagnoses, decides, turns down or puts off. */
@API(status = INTERNAL)
public final class Stance {
    private static final String INTERJECTIONS =
            "^(?:(?:ok|okay|fine|hmm+|actually|wait|ah|oh|sorry|but|and|also|well|yeah|please)\\W+)*+";

    private static final Pattern WISH = Pattern.compile(
            "(?i)" + INTERJECTIONS
                    + "(?:(?:can|could|would) (?:you|we)(?! (?:also |please )?(?:explain|tell|show|check|list|look|review|run))|let['’]?s|I(?: do)?(?: also)? (?:want|need|would like)|I['’]d like|we (?:need|want|should)|help me|add|make|fix|mend|implement|create|build|write|change|move|refactor|rename|remove|replace|support|update|investigate|find|try|speed)\\b");

    private static final Phrases CAUSE = new Phrases(
            "root cause|the (?:real |actual |core |underlying )?(?:issue|problem|bug|cause|reason)(?: here)?(?: is| was|(?=:))|caus(?:es|ed|ing)|because|due to|(?:bug|issue|problem) where");

    private static final Phrases DIAGNOSIS = new Phrases(
            "root cause|the (?:real |actual |core |underlying )?(?:issue|problem|bug|cause)(?: here)?(?: is| was|(?=:))|(?:bug|issue|problem) where");

    private static final Phrases HARM = new Phrases(
            "bugs?|fail(?:s|ed)|br(?:eaks|oken?)|wrong(?:ly)?|incorrect(?:ly)?|silently|los[te]s?|crash(?:es|ed)?|panics?|leak(?:s|ed)?|race|stale|caus(?:es?|ed|ing)|(?:is|was|are|were) (?:never|not being|missing)|was(?:n['’]t| not)");

    private static final Pattern WORKING = Pattern.compile(
            "(?i)^(?:now (?!the |each |all |it |we |they |when |if )|need to |ready (?:for|to) |I (?:can )?see |I found the |looking at |checking |here['’]s |here (?:is|are) |done\\b)");

    private static final Pattern REMEDY = Pattern.compile(
            "(?i)(?:^|[:—-] )(?:I(?:['’]ve)? (?:also )?)?(?:add|remov|mov|updat|fix|chang|replac|renam|creat|implement|us|keep|kept|extract|switch)(?:e|ed)?\\b|\\b(?:now|the fix|so (?:that|we|it)|ensures?|prevents?|avoids?|to avoid)\\b");

    private static final Phrases CHANGE = new Phrases(
            "now(?= \\w)|no longer|instead|rather than|the fix(?! (?:is in|was))|key (?:insight|decision|idea)|approach|fix(?=:)|recommend\\w*|simpler|simplest|decided|chose|trade-?off");

    private static final Phrases REJECTION = new Phrases(
            "rejected (?:because|as|the idea)|decided (?:against|not)|ruled out|not worth|overkill|over-?engineer\\w*|yagni|premature optimi\\w+|(?:wouldn['’]t|would not) (?:work|help|scale)|won['’]t (?:help|scale|fix)|I['’]d avoid|(?:I|we)(?:['’]ve)? (?:also )?reverted|reverted (?:to|back|my|it|that)|dead end|declined|non-issue|(?:is|was) a false positive|no need (?:to|for)|not needed|too (?:broad|brittle|fragile)|(?:skipped|left|kept) (?:\\w+ )?(?:intentionally|as[- ]is|on purpose)|(?:is|as) (?:intentional|by design)|I(?:['’]d)? (?:skipped|skip)");

    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)" + INTERJECTIONS
                    + "(?:no(?=[^\\w ]|$| (?:I|we|you|it|that|this|don|do|let|just|but|not|need|please|the|use|keep|\\W))|no (?!worries|problem|idea|rush)\\w++(?:[.!]|$)|nah\\b|nope\\b|don['’]?t\\b(?! (?:we|you|they|forget))|do not\\b|let['’]?s not\\b|revert\\b|undo\\b|skip\\b|ignore\\b|stop\\b(?! hook)|(?:I|we) (?:don['’]?t|do not) (?:want|like|need|think))");

    private static final Phrases OBJECTION = new Phrases(
            "that['’]?s (?:not (?:right|correct|what|true|how)|wrong)|(?:this|that) is (?:wrong|not (?:right|correct|what))|not what I|I (?:said|meant|told you|asked (?:you|for))|you (?:forgot|missed|broke|shouldn['’]t|should not|didn['’]t|did not)|why (?:did|are|would) you|(?:we|you) (?:shouldn['’]t|should not)|too (?:complicated|complex|verbose)|overkill");

    private static final Pattern RULE = Pattern.compile(
            "(?i)(?:" + INTERJECTIONS
                    + "|\\b(?:we|you) (?:should|must) |[,:;-] )(?:always|never)\\b(?! mind)|\\b(?:from now on|going forward|in (?:the )?future,|as a rule|our convention|by convention|remember (?:to|that)|(?:we|I) prefer|every time you|whenever you|we (?:don['’]t|do not) (?:use|allow|commit|push))\\b");

    /** "Don't amend commits" holds tomorrow too, and "don't set it" does not. */
    private static final Pattern BAN = Pattern.compile(
            "(?i)" + INTERJECTIONS
                    + "(?:don['’]?t|do not) (?!worry|forget|we\\b|you\\b)\\w++ (?!(?:it|this|that|these|those|them|the)\\b)\\w");

    private static final Phrases OPEN = new Phrases(
            "todo|follow[- ]up|not yet|still (?:needs?|fails?|failing|open|missing|uses?)|remains? to|left to do|for later|revisit|out of scope|deferred to|separate (?:PR|issue|ticket)|haven['’]t (?:been|tested|run|verified)|untested|known (?:limitation|issue|trade-?off)|(?:one|a) caveat|(?:could not|couldn['’]t|did not|didn['’]t) (?:run|test|verify)");

    private static final Phrases OPEN_HEADING = new Phrases(
            "remaining|next steps?|follow[- ]ups?|open (?:questions?|issues?|items?)|limitations?|caveats?|out of scope|not (?:done|addressed)");

    private static final Phrases OFFER =
            new Phrases("want me to|would you (?:like|prefer)|shall I|should I|do you want|let me know|if you want");

    private static final Phrases CHORE = new Phrases(
            "tests?(?! (?:repo|director))|test(?-i:[A-Z])\\w+|test\\w*(?=\\.)|\\w+_test|lint\\w*|nolint|fmt|gofmt|formatter|import(?:s|ed)?(?! cycle)|compil(?:es?|ation)|docstrings?|typos?|unused|threads|comments?|repl(?:y|ies|ied|ying)|conflicts?|rebased?|merged? (?:with|main|in|from)|pushed|commit (?:and|&) push|(?:create|open|update)d? (?:a |the )?(?:draft )?PR|lines? \\d+|looks? (?:good|fine|correct)|verify|task list|linear issue|working tree|successfully");

    private static final Phrases HEDGE = new Phrases(
            "might|may (?:be|have)|likely|probably|possibly|perhaps|question is|could (?:be|also|add|use)|consider|looks like|seems|not sure|if you");

    /** An item of an earlier list, a time of day or a hash. */
    private static final Pattern PASSING_DETAIL =
            Pattern.compile("(?=[#\\d])(?:(?<!PR )#\\d\\b|\\d\\d:\\d\\d:\\d\\d|\\d[0-9a-f]{5,}\\b)");

    private static final Phrases POINTER =
            new Phrases("(?:task|thread|session|comment|step|scenario) #?\\d|above|here in");
    private static final Pattern EXAMPLE =
            Pattern.compile("(?i)(?:example|location|before|after|old|new|test)\\b[^:]{0,12}:");

    private static final Phrases JUSTIFICATION = new Phrases(
            "because|since|so that|so (?:we|it|the|they|a)|otherwise|to (?:avoid|prevent|keep|ensure)|avoids?|prevents?|ensures?|without this|root cause|caus(?:es|ed|ing)|intentional(?:ly)?|would (?:\\w+ )?(?:fail|break|lose|miss|cause)");

    private static final Phrases NEGATION = new Phrases("not|no|never|without|\\w+n['’]t");

    /** What follows these words is what a statement does away with. */
    private static final Pattern REVERSAL = Pattern.compile(
            "(?i)\\b(?:instead of|rather than|no longer|(?:switched|moved|migrated|changed) (?:away )?from|revert(?:ed)?|removed|dropped|abandoned|scrap(?:ped)?|replaced|(?:don['’]t|do not|let['’]s not|won['’]t) (?:use|add|keep|need|want))\\b(.{3,80}?)(?:[,;(—]|[.:](?: |$)| (?:with|to|for|in|because|since|so|and|which|-) |$)");

    private static final Pattern ASSENT = Pattern.compile(
            "(?i)^(?:(?:good(?: catch| point| question| call)?|great(?: question| catch)?|perfect|excellent|ok|okay|ah|(?:now )?I (?:see|understand)(?: it| the \\w+)?(?: now)?|(?:I )?found (?:it|the \\w+)|you['’]re (?:absolutely )?right|yes|right|exactly|agreed|done|fixed|wait|actually|hmm)(?:[,!.:]| [-–—])\\s+)++");

    private Stance() {}

    /** Whether a person asks for some work, and does not only ask a question or remark on something. */
    public static boolean wishes(String text) {
        return WISH.matcher(text).lookingAt();
    }

    public static boolean namesACause(String text) {
        return CAUSE.occurIn(text);
    }

    /** Whether a text tells what is wrong or why, and not what was done about it. */
    public static boolean diagnoses(String text, String heading) {
        return DIAGNOSIS.occurIn(text)
                || (!REMEDY.matcher(text).find()
                        && (HARM.occurIn(text) || (Wording.headsAReason(heading) && Wording.findsFault(text))));
    }

    /** Whether a text says how something is from now on, or which way to take. */
    public static boolean settles(String text) {
        return CHANGE.occurIn(text);
    }

    /** Whether an agent, or a pasted text, turns an idea down. */
    public static boolean rejects(String text) {
        return REJECTION.occurIn(text) && !text.endsWith("?");
    }

    /** Whether a person says no. */
    public static boolean refuses(String text) {
        return REFUSAL.matcher(text).lookingAt() && !text.endsWith("?");
    }

    /** Whether a person says no, or that the agent got something wrong. */
    public static boolean pushesBack(String text) {
        return REFUSAL.matcher(text).lookingAt() || OBJECTION.occurIn(text);
    }

    /** Whether a person says how things are to be done in general. */
    public static boolean statesARule(String text) {
        return (RULE.matcher(text).find() || BAN.matcher(text).lookingAt()) && !text.endsWith("?");
    }

    public static boolean leavesOpen(Remark remark) {
        return OPEN.occurIn(remark.text()) || OPEN_HEADING.occurIn(remark.heading());
    }

    /** Whether an agent only says where it is in its work. */
    public static boolean narrates(String text) {
        return Wording.announces(text) || WORKING.matcher(text).lookingAt();
    }

    /** Whether an agent asks what to do next. */
    public static boolean offers(String text) {
        return OFFER.occurIn(text);
    }

    /** Whether a text is about the upkeep that every change has: tests, lint, merges and review threads. */
    public static boolean isAboutChores(String text) {
        return CHORE.occurIn(text);
    }

    /** Whether a text only guesses or weighs up. */
    public static boolean hedges(String text) {
        return HEDGE.occurIn(text);
    }

    /** Whether a text points to something that only those in the conversation had before them. */
    public static boolean pointsElsewhere(String text) {
        return EXAMPLE.matcher(text).lookingAt()
                || POINTER.occurIn(text)
                || (text.chars().anyMatch(Character::isDigit)
                        && PASSING_DETAIL.matcher(text).find());
    }

    /** Whether a text says outright why, as a bare "instead" does not. */
    public static boolean justifies(String text) {
        return JUSTIFICATION.occurIn(text);
    }

    public static boolean negates(String text) {
        return NEGATION.occurIn(text);
    }

    /** The words for what a text does away with, such as "a fixed delay" in "backoff instead of a fixed delay". */
    public static List<String> dropped(String text) {
        return REVERSAL.matcher(text).results().map(found -> found.group(1)).toList();
    }

    /** An agent's words without its opening "Good catch!" or "You're right". */
    public static String withoutAssent(String text) {
        String rest = ASSENT.matcher(text).replaceFirst("");
        return rest.length() < text.length() && rest.matches("[a-z']+ .*")
                ? Character.toUpperCase(rest.charAt(0)) + rest.substring(1)
                : rest;
    }
}
