package rekal.engine.share;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells which exchanges bear on the work that is shared. One does if enough of its {@link SubjectTerms terms} occur in the
 * work around it, or if the next one carries it out or asks about it. It needs no model, so that the answer is the same
 * on every machine.
 */
final class Relevance {
    /** What an exchange's tool calls say of it. */
    enum Kind {
        /** It wrote some of the commits. */
        WORK,
        /** It read files that git tracks, and changed none. */
        STUDY,
        TALK
    }

    /**
     * One of the exchanges that would be shared.
     *
     * @param start its first turn
     * @param text its turns, commands and paths. Not its summaries, which retell all that came before
     */
    record Exchange(int start, String prompt, String text, Kind kind) {}

    /** So many exchanges of work on each side are compared. A whole long session has nearly every word. */
    private static final int NEIGHBOURS = 3;

    // The more terms the work has, the more of any text's it has by chance. So the share that is asked for grows with
    // them.
    private static final double LEAST_SHARE = 0.15;
    private static final double MOST_SHARE = 0.5;
    private static final double SHARE_FOR_EACH_TERM = 1.0 / 1200;
    /** One term in common may be chance, unless the talk has hardly any others. */
    private static final double SHARE_OF_ONE_TERM = 0.25;

    /** Such as "Thanks, commit it" and "Done". More words can tell something private, even if all are everyday ones. */
    private static final int WORDS_OF_SMALL_TALK = 8;

    private static final Pattern WORD = Pattern.compile("[\\p{L}']{2,}+");
    private static final Set<String> GO_AHEAD = Set.of("""
            yes yeah yep ok okay sure please pls thanks go ahead with for do it that this them those these all both and then now \
            let's lets sounds looks makes sense good great fine perfect agreed approved lgtm proceed implement apply fix make \
            commit push so the you your option first second third last one plan idea way approach proposal suggestion \
            recommendation ja mach das bitte gut sí si vale hazlo adelante oui vas fais le sim pode да давай делай \
            はい お願いします 好的 可以""".split(" "));

    private final List<Exchange> exchanges;
    private final String commits;
    private final boolean lenient;
    private final BitSet work = new BitSet();
    private final Map<String, Set<String>> terms = new HashMap<>();

    /**
     * For one session.
     *
     * @param commits the words of the commits that the exchanges led to
     * @param lenient whether they have been shared already, so that only clear cases are to be taken back
     */
    Relevance(List<Exchange> exchanges, String commits, boolean lenient) {
        this.exchanges = exchanges;
        this.commits = commits;
        this.lenient = lenient;
    }

    /** The starts of the exchanges that do not bear on the work. */
    BitSet unrelated() {
        ofKind(Kind.WORK).forEach(work::set);
        // A study that bears on the work is part of it, and talk may bear on that in turn.
        ofKind(Kind.STUDY)
                .filter(at -> hasTermsInCommon(at, true))
                .boxed()
                .toList()
                .forEach(work::set);
        BitSet unrelated = new BitSet();
        boolean nextBears = false;
        for (int at = exchanges.size() - 1; at >= 0; at--) {
            nextBears = work.get(at) || hasTermsInCommon(at, lenient) || (nextBears && leadsToTheNext(at));
            unrelated.set(exchanges.get(at).start(), !nextBears);
        }
        return unrelated;
    }

    private IntStream ofKind(Kind kind) {
        return IntStream.range(0, exchanges.size())
                .filter(at -> exchanges.get(at).kind() == kind);
    }

    /** With {@code halfWillDo}, something else speaks for the exchange too. */
    private boolean hasTermsInCommon(int at, boolean halfWillDo) {
        Set<String> own = termsOf(exchanges.get(at).text());
        if (own.isEmpty()) {
            return halfWillDo
                    || WORD.matcher(exchanges.get(at).text()).results().count() <= WORDS_OF_SMALL_TALK;
        }
        Set<String> around = new HashSet<>(termsOf(commits));
        Stream.of(
                        IntStream.iterate(work.previousSetBit(at - 1), near -> work.previousSetBit(near - 1)),
                        IntStream.iterate(work.nextSetBit(at + 1), near -> work.nextSetBit(near + 1)))
                .flatMap(side ->
                        side.takeWhile(near -> near >= 0).limit(NEIGHBOURS).boxed())
                .forEach(near -> around.addAll(termsOf(exchanges.get(near).text())));
        long common = own.stream().filter(around::contains).count();
        double share = (double) common / own.size();
        double needed = Math.min(MOST_SHARE, LEAST_SHARE + around.size() * SHARE_FOR_EACH_TERM);
        return halfWillDo ? share >= needed / 2 : share >= needed && (common > 1 || share >= SHARE_OF_ONE_TERM);
    }

    /** Whether the next prompt makes sense only after this exchange. */
    private boolean leadsToTheNext(int at) {
        Exchange next = exchanges.get(at + 1);
        Set<String> words = WORD.matcher(next.prompt().toLowerCase(Locale.ROOT).replace('’', '\''))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        if (work.get(at + 1) && !next.prompt().isBlank() && GO_AHEAD.containsAll(words)) {
            // After earlier work, a go-ahead may be for that. What is to be fixed may be outside the conversation.
            boolean canMeanNothingElse = work.previousSetBit(at) < 0 && !words.contains("fix");
            return canMeanNothingElse || hasTermsInCommon(at, true);
        }
        // Such as "Why not the lock?". One word of a request for work may be in an aside by chance.
        Set<String> asked = termsOf(next.prompt());
        return asked.size() > (next.kind() == Kind.TALK ? 0 : 1)
                && termsOf(exchanges.get(at).text()).containsAll(asked);
    }

    private Set<String> termsOf(String text) {
        return terms.computeIfAbsent(text, SubjectTerms::of);
    }
}
