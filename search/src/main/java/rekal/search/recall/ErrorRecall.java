package rekal.search.recall;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.ErrorLines;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.RecallIndex;
import rekal.index.passage.ErrorFix;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Shortener;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/**
 * Recalls how a failure was mended before.
 *
 * @param allowed tests the number of a session
 */
public record ErrorRecall(IndexSnapshot snapshot, Splitter splitter, IntPredicate allowed) {
    private static final int LONGEST_ERROR = 70;
    private static final int LONGEST_CAUSE = 230;
    private static final int LONGEST_COMMAND = 130;
    private static final int MOST_TRIED = 3;

    /** A cause must have so many terms that are not in the error. Otherwise the agent can read it there. */
    private static final int NEW_TERMS = 5;

    private static final int SHARED_TERMS = 2;

    private static final Pattern STYLE_RULE =
            Pattern.compile("(?:\\S*/)?([^/\\s:]++):\\d.* [(\\[][a-z][\\w/-]*+[)\\]]");

    private record Found(int session, ErrorFix fix) {}

    /** For a failure's lines, of which the first must match. Of several fixes it takes the latest that has something to tell. */
    public Optional<Reminder> of(List<String> diagnostics) throws IOException {
        OptionalLong signature =
                diagnostics.isEmpty() ? OptionalLong.empty() : ErrorLines.signatureOf(diagnostics.getFirst());
        Map<Integer, List<ErrorFix>> fixes =
                signature.isEmpty() ? Map.of() : new RecallIndex(snapshot).fixesOf(signature.getAsLong());
        for (Found found : fixes.entrySet().stream()
                .filter(session -> allowed.test(session.getKey()))
                .flatMap(session -> session.getValue().stream()
                        .filter(fix -> fileOfAStyleRule(fix.diagnostics().getFirst())
                                .equals(fileOfAStyleRule(diagnostics.getFirst())))
                        .map(fix -> new Found(session.getKey(), fix)))
                .sorted(Comparator.comparingLong(each -> -each.fix().time()))
                .limit(MOST_TRIED)
                .toList()) {
            Optional<Reminder> reminder = tell(found);
            if (reminder.isPresent()) {
                return reminder;
            }
        }
        return Optional.empty();
    }

    /** The file that a linter complains of; empty for any other line. A rule is broken for another cause in each file, so only the same file counts. */
    private static String fileOfAStyleRule(String line) {
        Matcher rule = STYLE_RULE.matcher(line);
        return rule.matches() ? rule.group(1) : "";
    }

    private Optional<Reminder> tell(Found found) throws IOException {
        ErrorFix fix = found.fix();
        Optional<Quote> cause = causeOf(found);
        if (cause.isEmpty() && fix.command().isEmpty()) {
            return Optional.empty();
        }
        String remedy = fix.command().isEmpty()
                ? "an edit of "
                        + fix.edited().stream()
                                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                                .distinct()
                                .collect(Collectors.joining(", "))
                : "the command: " + Titles.oneLine(fix.command());

        return Optional.of(new Reminder(
                fix.signature().orElseThrow(),
                "that \"" + Shortener.of(messageOf(fix), LONGEST_ERROR) + "\" was mended before."
                        + cause.map(stated -> "\nCause: " + stated.sentence()).orElse("") + "\nIt passed after "
                        + Titles.cut(remedy, cause.isPresent() ? LONGEST_COMMAND : LONGEST_COMMAND + LONGEST_CAUSE),
                snapshot.session(found.session()).id(),
                cause.map(stated -> stated.turn().index()).orElse(fix.failedAt()),
                cause.filter(_ -> fix.command().isEmpty())));
    }

    /** What was said between the two runs, is about this error, and adds to it. */
    private Optional<Quote> causeOf(Found found) throws IOException {
        ErrorFix fix = found.fix();
        Set<String> error = TextTerms.of(messageOf(fix));
        String session = snapshot.session(found.session()).id();
        List<Candidate<Found>> causes = new ArrayList<>();
        for (StoredTurn turn : new IndexedTurns(snapshot).of(found.session(), fix.time())) {
            boolean between = turn.index() > fix.failedAt() && turn.index() <= fix.passedAt();
            if (!between || turn.role() != Role.ASSISTANT || turn.abandoned()) {
                continue;
            }
            // The reply to a failure with one complaint can be about no other.
            boolean isTheReply =
                    turn.index() == fix.failedAt() + 1 && fix.diagnostics().size() == 1;
            List<Statement> statements = splitter.split(TurnRef.of(session, turn), turn.content());
            for (Quote quote : Neighbours.quotes(statements, Neighbours.Reach.FULL, LONGEST_CAUSE)) {
                int shared = TextTerms.shared(quote.terms(), error);
                if (quote.length() <= LONGEST_CAUSE
                        && quote.terms().size() - shared >= NEW_TERMS
                        && !quote.is(Label.NARRATION)
                        && (shared >= SHARED_TERMS || (isTheReply && quote.is(Label.CAUSE)))) {
                    causes.add(Ranker.RECALL.rank(
                            quote, FeatureVector.NONE.with(Feature.QUERY, Math.log1p(shared)), found));
                }
            }
        }
        return causes.stream().min(Candidate.bestFirst()).map(Candidate::quote);
    }

    /** Without the file and the line. */
    private static String messageOf(ErrorFix fix) {
        return fix.diagnostics().getFirst().replaceFirst("^\\S*:\\d+:? ", "");
    }
}
