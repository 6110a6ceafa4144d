package rekal.search.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.index.lucene.CodeAnalyzer;

/** Finds the added line that a removed one has turned into. */
final class Counterparts {
    /** A line in the same hunk needs this share of the tokens, and one elsewhere the next. */
    private static final double IN_PLACE = 0.5;

    private static final double ELSEWHERE = 0.75;

    /** A word that more added lines have leads to none of them. */
    private static final int MOST_LINES_OF_A_WORD = 20;

    private record Added(Hunk hunk, CodeLine line) {}

    private final Map<String, List<Added>> byWord = new HashMap<>();

    Counterparts(List<Hunk> hunks) {
        for (Hunk hunk : hunks) {
            for (CodeLine line : hunk.added()) {
                line.tokens().stream()
                        .filter(CodeLine::isWord)
                        .distinct()
                        .forEach(word -> byWord.computeIfAbsent(word, _ -> new ArrayList<>())
                                .add(new Added(hunk, line)));
            }
        }
    }

    /** Whether a token is a name of several words that some added line has. */
    boolean haveTheIdentifier(String token) {
        return byWord.containsKey(token)
                && CodeAnalyzer.INSTANCE.words(token).stream().anyMatch(CodeAnalyzer.Word::joined);
    }

    private static boolean isPartOf(CodeLine removed, CodeLine added) {
        return added.tokens().size() > 1 && added.without(removed).isEmpty();
    }

    Optional<CodeLine> of(CodeLine removed, Hunk hunk) {
        List<CodeLine> candidates = new ArrayList<>();
        if (hunk.added().size() <= MOST_LINES_OF_A_WORD) {
            hunk.added().stream()
                    .filter(line -> removed.shareIn(line) >= IN_PLACE || isPartOf(removed, line))
                    .forEach(candidates::add);
        }
        for (String token : new LinkedHashSet<>(removed.tokens())) {
            List<Added> lines = byWord.getOrDefault(token, List.of());
            for (Added added : lines.size() > MOST_LINES_OF_A_WORD ? List.<Added>of() : lines) {
                boolean inPlace = added.hunk().span().equals(hunk.span())
                        && added.hunk().file().path().equals(hunk.file().path());
                if (removed.shareIn(added.line()) >= (inPlace ? IN_PLACE : ELSEWHERE)) {
                    candidates.add(added.line());
                }
            }
        }
        return candidates.stream()
                .max(Comparator.comparingDouble(line -> removed.shareIn(line) + line.shareIn(removed)));
    }
}
