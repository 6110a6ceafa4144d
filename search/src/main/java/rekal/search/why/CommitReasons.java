package rekal.search.why;

import java.util.ArrayList;
import java.util.List;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.CommitMessage;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Finds the paragraphs of a commit's message that are about some code. */
record CommitReasons(Splitter splitter, CodeTerms terms, WhyEvidence.Message message) {
    /** A commit of up to so many hunks and lines does one thing, so all of its message is about all of its code. */
    private static final int FEW_HUNKS = 12;

    private static final int FEW_LINES = 200;

    /** A subject of fewer words, such as "fix lint", says nothing. */
    private static final int TELLING_SUBJECT = 4;

    /**
     * @param whole whether the commit itself is asked about, and not some of its lines
     * @param unrecorded whether no session wrote the code. Only then is the subject taken for a reason
     */
    List<Candidate<Credit>> find(boolean whole, boolean unrecorded) {
        CommitDiff commit = message.commit();
        boolean oneThing = whole || isSmall(commit);
        String body = CommitMessage.proseOf(commit.body());
        List<Candidate<Credit>> found = new ArrayList<>();
        for (Quote quote : quotesOf(body)) {
            boolean opens = quote.first().place() == 0;
            if (oneThing || terms.areMentionedBy(quote) || (opens && quote.givesAReason())) {
                found.add(ranked(quote, opens));
            }
        }
        if (found.isEmpty() && unrecorded && !whole) {
            for (Quote subject : quotesOf(commit.subject())) {
                if (terms.areMentionedBy(subject)
                        || subject.givesAReason()
                        || (oneThing && subject.terms().size() >= TELLING_SUBJECT)) {
                    found.add(ranked(subject, false));
                }
            }
        }
        return found;
    }

    private List<Quote> quotesOf(String text) {
        TurnRef turn =
                new TurnRef(message.commit().sha(), 0, null, message.commit().time());
        return Neighbours.quotes(splitter.split(turn, text), Neighbours.Reach.BLOCK);
    }

    private static boolean isSmall(CommitDiff commit) {
        return !commit.hunks().isEmpty()
                && commit.hunks().size() <= FEW_HUNKS
                && commit.hunks().stream().mapToInt(hunk -> hunk.added().size()).sum() <= FEW_LINES;
    }

    private Candidate<Credit> ranked(Quote quote, boolean opens) {
        CommitDiff commit = message.commit();
        Credit credit = new Credit(Reason.Kind.COMMIT, commit.author(), commit.sha(), message.earlier(), false);
        return Ranker.MENTION.rank(quote, terms.matchOf(quote).with(Feature.OPENING, opens), credit);
    }
}
