package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apiguardian.api.API;

/** Tells what a turn or a sentence is by its English wording. In another language every turn of some length counts as saying something. */
@API(status = INTERNAL)
public final class Wording {
    private static final Set<String> FILLER = Set.of("""
            a again agree agreed ahead all also alright and apply approved both can carry change changes commit continue cool could \
            d do done everything fine fix for go going good great implement is it just keep let lets lgtm like ll look looks make makes me \
            next nice no now ok okay on one perfect plan please pls pr proceed push right s sense so sound sounds start sure thank \
            thanks that the them then these this those to too try up us we with work works y ya yea yeah yep yes you yup""".split(" "));

    private static final Pattern NARRATION = Pattern.compile(
            "(?i)(?:^|[.!,:—-]\\s+)(?:(?:now|next|first|then|finally),? (?:i|we|let|add|apply|update|run|fix|check|write|create|remove|for|to|the)\\b|let me\\b|let['’]s\\b|i['’]ll\\b|i (?:will|need to|should)\\b|i['’]m going to\\b)");
    private static final Phrases REASON = new Phrases(
            "because|since|instead|rather than|so that|otherwise|avoids?|would|the (?:issue|problem|bug|fix|cause|reason)|root cause|trade-?off");
    private static final Pattern BULLET = Pattern.compile("^(?:[-*+•>] |\\d+[.)] )+(?:\\[.] )?");

    private static final Pattern NOT_PROSE = Pattern.compile(
            "^[^\\p{L}\\p{N}\\p{So}\"'(./_-]|^-[-\\w]|^[❯✓✗●⎿│]|[{};]$|:=|\\|\\|| \\| |^\\d{4}-\\d\\d|^(?:git|func|if|return|var|import) \\S+ ?[-(=:/]");
    private static final Pattern LEANING =
            Pattern.compile("(?i)(?:but|so|however|this|that|these|those|it|they|and|or|also|which|otherwise)\\b");
    private static final Phrases DECISION = new Phrases(
            "because|instead of|rather than|so that|root cause|the (?:real |actual )?(?:issue|problem|bug|fix|cause|reason) (?:is|was)|that['’]s why|which (?:is why|means)|decided|chose|I['’]d (?:avoid|recommend)");
    private static final Pattern POINTER = Pattern.compile(
            "(?i)\\b(?:following|follows|here|below|these|like|e\\.g|example)\\b|\\b(?:is|are|was|be|since|because|to|that|this|with|by|either|of|for|and|if|shows?|has|have|does|it)\\W*:$");
    private static final Phrases PROGRESS = new Phrases(
            "(?:tests?|checks?|lint|ci|build) (?:now |all |are )?(?:pass\\w*|clean|green|succeed\\w*)|all (?:\\d+ )?(?:done|pass\\w*|green)|(?:committed|pushed) (?:as|to|and)|(?:here['’]s|here is) (?:a |the |what )(?:summary|was|I)|summary of (?:the |all )?changes|files? (?:changed|modified)");
    private static final Phrases FAULT = new Phrases(
            "bugs?|fail(?:s|ed|ing|ure)?|br(?:eaks?|oken?)|wrong(?:ly)?|incorrect(?:ly)?|silently|miss(?:ing|es|ed)|los[te]s?|crash(?:es|ed)?|leak(?:s|ed)?|race|stale|risk|misleading|confusing|caus(?:es?|ed|ing)|never|(?:does|did|is|was|wo|ca|could)n['’]t|(?:does|did|could|can) ?not|could");
    private static final Phrases PURPOSE = new Phrases(
            "prevent(?:s|ing)?|ensur(?:es?|ing)|in order to|in case|to (?:keep|stop|make sure|protect|allow|handle|support)|purpose|rationale|intentional(?:ly)?|on purpose|by design|needed (?:to|for)|so (?:we|it|the|they|you)");
    private static final Phrases OBJECTION = new Phrases(
            "(?:is|has|a real|critical) (?:a )?bug|bug(?: in|:)|is (?:wrong|broken|incorrect|dead code|redundant|misleading|too \\w+)|incorrectly|silently|race condition|(?:should|must|needs? to) (?:be (?:changed|removed|replaced|fixed|raised|lowered)|change|remove|replace)|(?:we|I) (?:should|will|plan to) (?:change|remove|replace|drop|fix|raise|lower)");
    private static final Phrases EXPLAINING_HEADING =
            new Phrases("(?:context|problem|why|cause|issue|bug|motivation|background|rationale|goal|finding)s?");
    private static final Pattern CHOICE = Pattern.compile("(?<![\\w'’.])(?:\\d\\d?|[A-Eb-e]|a(?=\\W*$))(?![\\w'’])");
    private static final Pattern LABEL =
            Pattern.compile("(?i)(?:[-*] )?(?:option |approach |issue |#|\\()?(\\d\\d?|[a-e])(?:[.):]| [-–—(])");
    private static final double PROSE_SHARE = 0.4;
    private static final int LONGEST_CHOICE = 60;
    private static final Pattern WHY = Pattern.compile("(?i)\\b(?:why|how come|reason)\\b");
    private static final Pattern SEPARATOR = Pattern.compile("[^\\p{L}\\p{N}_]+");

    /** A longer text says more than what the agent is about to do. */
    private static final int NARRATION_LENGTH = 200;

    private static final int SHORTEST_EXPLANATION = 20;
    private static final int SHORTEST_UNSPACED = 6;

    private Wording() {}

    /** Whether a person's turn asks for something in particular, unlike "yes" or "commit and push". */
    public static boolean isRequest(String text) {
        if (text.startsWith("!") || text.startsWith("[Request interrupted")) {
            return false;
        }
        List<String> words = SEPARATOR
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(word -> word.length() > 1 && !FILLER.contains(word))
                .limit(2)
                .toList();
        return words.size() == 2
                || words.stream()
                        .anyMatch(word -> word.length() >= SHORTEST_UNSPACED
                                && word.codePoints().anyMatch(Character::isIdeographic));
    }

    /** Whether an agent's turn says more than "Let me check" or "Done". */
    public static boolean explains(String text) {
        boolean announces =
                text.length() < NARRATION_LENGTH && (text.stripTrailing().endsWith(":") || announces(text));
        return text.length() >= SHORTEST_EXPLANATION && (!announces || (givesReason(text) && !isOnlyNarration(text)));
    }

    private static boolean isOnlyNarration(String text) {
        return text.length() < NARRATION_LENGTH / 2 && opensWithNarration(text) && !decides(text);
    }

    /** Whether a text says what the agent is about to do. */
    public static boolean announces(String text) {
        return NARRATION.matcher(text).find();
    }

    public static boolean asksWhy(String question) {
        return WHY.matcher(question).find();
    }

    public static boolean givesReason(String text) {
        return REASON.occurIn(text);
    }

    public static boolean decides(String sentence) {
        return DECISION.occurIn(sentence) || sentence.contains(", so ");
    }

    /** Whether a sentence needs the one before it. */
    public static boolean leans(String sentence) {
        return LEANING.matcher(sentence).lookingAt();
    }

    /** Whether words, and not code or a log, make up most of a text. */
    public static boolean readsAsProse(String text) {
        int plain = 0;
        for (int start = 0, end = 0; start < text.length(); start = ++end) {
            int odd = 0;
            for (; end < text.length() && text.charAt(end) != ' '; end++) {
                char c = text.charAt(end);
                boolean edge = end == start || end + 1 == text.length() || text.charAt(end + 1) == ' ';
                odd += Character.isLowerCase(c)
                                || Character.getType(c) == Character.OTHER_LETTER
                                || "'’-、。，".indexOf(c) >= 0
                                || (edge && (Character.isLetter(c) || ",.;:!?()\"".indexOf(c) >= 0))
                        ? 0
                        : 1;
            }
            plain += odd == 0 ? end - start + 1 : 0;
        }
        return plain >= PROSE_SHARE * text.length()
                && !text.contains(" := ")
                && !text.endsWith("{")
                && !text.endsWith("}")
                && !text.endsWith(";");
    }

    /** Whether a text that ends in a colon says nothing without what follows. */
    static boolean pointsAhead(String text) {
        return POINTER.matcher(text).find();
    }

    /** Whether a line starts or ends as code, a command or a log does. */
    public static boolean looksPasted(String text) {
        return NOT_PROSE.matcher(text).find();
    }

    static String withoutBullet(String sentence) {
        return BULLET.matcher(sentence).replaceFirst("");
    }

    static boolean opensWithNarration(String sentence) {
        return NARRATION.matcher(sentence).lookingAt();
    }

    /** Whether a text reports progress, as in "All tests pass". */
    public static boolean reportsProgress(String text) {
        return PROGRESS.occurIn(text);
    }

    /** Whether a text tells of something that is wrong, or that would be. */
    public static boolean findsFault(String text) {
        return FAULT.occurIn(text);
    }

    /** Whether a text says what something is for, or what it guards against. */
    public static boolean givesPurpose(String text) {
        return givesReason(text) || PURPOSE.occurIn(text) || text.contains(", so ");
    }

    /** Whether a text says that some code is wrong as it stands, or is to be changed. */
    public static boolean objects(String text) {
        return OBJECTION.occurIn(text);
    }

    /** Whether a heading is one below which people explain. */
    public static boolean headsAReason(String heading) {
        return EXPLAINING_HEADING.occurIn(heading);
    }

    /** The labels of the items that a short reply picks from a list, such as "b" in "do b". */
    public static Set<String> choices(String reply) {
        return reply.length() > LONGEST_CHOICE
                ? Set.of()
                : CHOICE.matcher(reply)
                        .results()
                        .map(label -> label.group().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet());
    }

    /** The label that an item of a list starts with, such as "2" or "b". */
    static Optional<String> labelOf(String item) {
        Matcher label = LABEL.matcher(item);
        return label.lookingAt() ? Optional.of(label.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
    }
}
