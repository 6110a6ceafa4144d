package rekal.search.digest;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;

/**
 * Narrows a stretch to the exchanges in which some files were edited, and there to what is about them.
 *
 * @param names what the files are called, and the names that they declare
 */
@API(status = INTERNAL)
public record FileFocus(Predicate<String> isWanted, Set<String> names) {
    /** Where fewer of an exchange's edits went to the files, a statement must name them. */
    private static final double MOSTLY = 0.6;

    private static final double NAMED = 1.5;

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$-]++(?:\\.[a-z]{1,4}\\b)?");
    private static final Pattern FILE = Pattern.compile("\\w\\w\\.[a-z]{1,4}$");

    /** {@code delegated} are the edits of the session's subagents, which only their times tie to its turns. */
    public TurnRange narrow(TurnRange stretch, List<CodeChanges.Edit> own, List<CodeChanges.Edit> delegated) {
        NavigableMap<Long, Integer> turnsByTime = new TreeMap<>(Map.of(Long.MIN_VALUE, 0));
        stretch.turns().forEach(turn -> turnsByTime.put(stretch.timeOf(turn).toEpochMilli(), turn.index()));
        Set<Integer> present = stretch.turns().stream().map(StoredTurn::index).collect(Collectors.toSet());
        List<CodeChanges.Edit> edits = Stream.concat(
                        own.stream(),
                        delegated.stream()
                                .map(edit -> new CodeChanges.Edit(
                                        turnsByTime.floorEntry(edit.time()).getValue(),
                                        edit.time(),
                                        edit.path(),
                                        edit.lines())))
                .filter(edit -> present.contains(edit.turn()))
                .toList();
        NavigableMap<Integer, StoredTurn> prompts = new TreeMap<>();
        stretch.turns().stream()
                .filter(turn -> turn.role() == Role.HUMAN)
                .forEach(turn -> prompts.put(turn.index(), turn));
        ToIntFunction<Integer> exchangeOf = turn -> requireNonNullElse(prompts.floorKey(turn), 0);
        Map<Integer, Double> shares = edits.stream()
                .filter(CodeChanges.Edit::isInRepository)
                .collect(Collectors.groupingBy(
                        edit -> exchangeOf.applyAsInt(edit.turn()),
                        Collectors.averagingInt(edit -> isWanted.test(edit.path()) ? 1 : 0)));
        // What was agreed before an edit was said in the exchange before it.
        Map.copyOf(shares).forEach((start, share) -> shares.putIfAbsent(exchangeOf.applyAsInt(start - 1), share));
        ToDoubleFunction<StoredTurn> shareOf = turn -> shares.getOrDefault(exchangeOf.applyAsInt(turn.index()), 0.0);
        return stretch.keeping(turn -> shareOf.applyAsDouble(turn) > 0)
                .focusedOn((turn, text, _) -> bearing(text, shareOf.applyAsDouble(turn)));
    }

    private double bearing(String text, double share) {
        List<String> words =
                WORD.matcher(text).results().map(MatchResult::group).toList();
        if (words.stream().anyMatch(names::contains)) {
            return NAMED;
        }
        return share < MOSTLY || words.stream().anyMatch(FILE.asPredicate()) ? 0 : MOSTLY * share;
    }
}
