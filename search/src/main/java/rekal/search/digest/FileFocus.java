package rekal.search.digest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredTurn;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;

/**
 * Narrows a session to the exchanges in which some files were edited, and there to the quotes that are about them.
 *
 * @param isWanted tests a file's path
 * @param names what the files are called, and the names that they declare
 * @param isGone tests a word for a name that the code no longer has
 * @param notesAsQuotes whether a note on no lines is judged as a quote is. That suits open ends, of which few have lines
 */
public record FileFocus(
        Predicate<String> isWanted, Set<String> names, Predicate<String> isGone, boolean notesAsQuotes) {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_$-]++(?:\\.[a-z]{1,4}\\b)?");
    private static final Pattern FILE = Pattern.compile("\\w\\w\\.[a-z]{1,4}$");

    /** {@code delegated} are the edits of the session's subagents, which only their times tie to its turns. */
    public TurnRange narrow(TurnRange range, List<CodeChanges.Edit> own, List<CodeChanges.Edit> delegated) {
        Set<Integer> present = range.turns().stream().map(StoredTurn::index).collect(Collectors.toSet());
        NavigableSet<Integer> exchanges = range.exchanges();
        IntUnaryOperator exchangeOf = turn -> requireNonNullElse(exchanges.floor(turn), -1);

        // By exchange, the share of its edits that went to the files.
        Map<Integer, Double> shares = Stream.concat(
                        own.stream(),
                        delegated.stream()
                                .map(edit -> new CodeChanges.Edit(
                                        Math.max(0, range.turnAt(edit.time())),
                                        edit.time(),
                                        edit.path(),
                                        edit.lines())))
                .filter(edit -> present.contains(edit.turn()) && edit.isInRepository())
                .collect(Collectors.groupingBy(
                        edit -> exchangeOf.applyAsInt(edit.turn()),
                        Collectors.averagingInt(edit -> isWanted.test(edit.path()) ? 1 : 0)));
        // What was agreed before an edit was said in the exchange before it.
        Map.copyOf(shares).forEach((start, share) -> shares.putIfAbsent(exchangeOf.applyAsInt(start - 1), share));
        IntToDoubleFunction shareOf = turn -> shares.getOrDefault(exchangeOf.applyAsInt(turn), 0d);
        return range.keeping(turn -> shareOf.applyAsDouble(turn.index()) > 0)
                .keepingNotes(note -> isAbout(note) || (notesAsQuotes && isImplied(note, range, shareOf)))
                .focusedOn(quote -> on(quote, shareOf.applyAsDouble(quote.turn().index())));
    }

    /** A note on no lines, as most rejections are, must name the files. */
    private boolean isAbout(Point note) {
        List<StoredNote.Anchor> lines = requireNonNull(note.note()).lines();
        return lines.isEmpty()
                ? wordsOf(note.text()).stream().anyMatch(names::contains)
                : lines.stream().map(StoredNote.Anchor::path).anyMatch(isWanted);
    }

    private static boolean isImplied(Point note, TurnRange range, IntToDoubleFunction shareOf) {
        Point.Source source = note.sources().getFirst();
        return requireNonNull(note.note()).lines().isEmpty()
                && source.sessionId().equals(range.session().id())
                && isImplied(wordsOf(note.text()), shareOf.applyAsDouble(source.turn()));
    }

    private static boolean isImplied(List<String> words, double share) {
        return share >= Ranker.DIGEST.threshold(Threshold.MOSTLY_THE_FILE)
                && words.stream().noneMatch(FILE.asPredicate());
    }

    private static List<String> wordsOf(String text) {
        return NAME.matcher(text).results().map(MatchResult::group).toList();
    }

    /**
     * A quote that does not name the files counts only if its exchange mostly edited them, and it names no other file. One
     * that names code which is gone counts only if it turns that down.
     */
    private Optional<FeatureVector> on(Quote quote, double share) {
        List<String> words = wordsOf(quote.text());
        if (words.stream().anyMatch(isGone) && !quote.is(Label.REJECTION) && !quote.is(Label.REVERSAL)) {
            return Optional.empty();
        }
        boolean named = words.stream().anyMatch(names::contains);
        return named || isImplied(words, share)
                ? Optional.of(FeatureVector.NONE.with(Feature.FILE_NAME, named))
                : Optional.empty();
    }
}
