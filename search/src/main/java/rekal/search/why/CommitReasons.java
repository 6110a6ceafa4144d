package rekal.search.why;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import rekal.capture.git.CommitDiff;
import rekal.search.reason.Extract;
import rekal.search.reason.Extracts;
import rekal.search.reason.Scorer;
import rekal.search.reason.Wording;

/** Finds the paragraph of a commit's message that is about some code. */
final class CommitReasons {
    /** A paragraph that shares less with the code is about another part of the commit. */
    private static final double ABOUT_IT = 1.6;
    /** A commit of up to so many hunks and lines does one thing, so all of its message is about all of it. */
    private static final int FEW_HUNKS = 12;

    private static final int FEW_LINES = 200;
    /** A subject of fewer words, such as "fix lint", says nothing. */
    private static final int TELLING_SUBJECT = 4;

    private static final double OPENING_WORTH = 0.7;
    private static final double SUBJECT_COST = 1;

    private static final Pattern TRAILER = Pattern.compile(
            "(?m)^(?:[A-Z]\\w*(?:-\\w+)+: .*|(?:Fixes|Closes|Refs?|Resolves):? #\\d+.*|\\W*Generated with .*|\\(cherry picked from .*|# .*|#\\t.*|-{5,})$");

    private CommitReasons() {}

    /** With {@code whole}, the commit itself is asked about. The subject is a reason only if nothing else is, so {@code alone} says whether it is. */
    static List<Weighed> of(CommitDiff commit, CodeTopics topics, boolean whole, boolean earlier, boolean alone) {
        Scorer scorer = topics.scorerOfMessages();
        List<Extract> body = Extracts.ofEachStatement(
                unwrapped(TRAILER.matcher(commit.body()).replaceAll("")), Weighed.LENGTH);
        boolean oneThing = whole || isSmall(commit);
        List<Weighed> found = new ArrayList<>();
        for (Extract extract : body) {
            double relevance = scorer.relevance(extract.terms());
            boolean opens = extract.first() == 0;
            if (oneThing || relevance >= ABOUT_IT || (opens && Wording.givesPurpose(extract.text()))) {
                found.add(weighed(commit, extract, scorer.weigh(extract) + (opens ? OPENING_WORTH : 0), earlier));
            }
        }
        for (Extract subject : found.isEmpty() && alone && !whole
                ? Extracts.of(commit.subject(), Weighed.LENGTH)
                : List.<Extract>of()) {
            if (scorer.relevance(subject.terms()) >= ABOUT_IT
                    || Wording.givesPurpose(subject.text())
                    || (oneThing && subject.terms().size() >= TELLING_SUBJECT)) {
                found.add(weighed(commit, subject, scorer.weigh(subject) - SUBJECT_COST, earlier));
            }
        }
        return found;
    }

    private static boolean isSmall(CommitDiff commit) {
        return !commit.hunks().isEmpty()
                && commit.hunks().size() <= FEW_HUNKS
                && commit.hunks().stream().mapToInt(hunk -> hunk.added().size()).sum() <= FEW_LINES;
    }

    /** A message is wrapped by hand, so a line break within a paragraph ends no sentence. */
    private static String unwrapped(String body) {
        return body.replaceAll("(?<=\\S) *\\n *(?=[^\\s*+•`|-])(?!\\d+[.)] )", " ");
    }

    private static Weighed weighed(CommitDiff commit, Extract extract, double worth, boolean earlier) {
        return new Weighed(
                extract,
                commit.sha(),
                worth,
                new Reason(
                        extract.text(),
                        Reason.Kind.COMMIT,
                        null,
                        commit.author(),
                        null,
                        commit.time(),
                        commit.sha(),
                        earlier,
                        List.of()));
    }
}
