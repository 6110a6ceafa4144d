package rekal.bench.quality;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.bench.corpus.Question;

/** Questions that are made by rule, with a fixed seed. */
final class Drills {
    private static final int COUNT = 200;
    private static final Pattern IDENTIFIER = Pattern.compile(
            "(?<![\\w-])(?:[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+|[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+)(?![\\w-])");
    private static final Pattern PHRASE = Pattern.compile("(?<= )[a-z]+(?: [a-z]+){3}(?= )");
    private static final Pattern LONG_WORD = Pattern.compile("\\b[a-z]{6,}\\b");

    private Drills() {}

    /** Identifiers and quoted phrases from the turns of one session, which no other has in its turns or its tool calls. */
    static List<Question> soleMatches(Map<String, List<String>> turns, Map<String, List<String>> calls) {
        Map<String, String> everything = new HashMap<>();
        List.of(turns, calls)
                .forEach(texts -> texts.forEach((session, lines) ->
                        everything.merge(session, String.join("\n", lines), (a, b) -> a + "\n" + b)));
        List<Question> questions = new ArrayList<>();
        for (Pattern pattern : List.of(IDENTIFIER, PHRASE)) {
            List<String> found = turns.values().stream()
                    .flatMap(List::stream)
                    .flatMap(text -> pattern.matcher(text).results())
                    .map(MatchResult::group)
                    .distinct()
                    .collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(found, new Random(6));
            found.stream()
                    .map(text -> new Question(
                            pattern.equals(PHRASE) ? '"' + text + '"' : text,
                            "exact",
                            everything.entrySet().stream()
                                    .filter(session -> session.getValue().contains(text))
                                    .map(Map.Entry::getKey)
                                    .collect(Collectors.toSet()),
                            Set.of()))
                    .filter(question -> question.sessions().size() == 1)
                    .limit(COUNT)
                    .forEach(questions::add);
        }
        return questions;
    }

    /** With one letter of its longest word dropped, doubled or swapped with the next. */
    static Question misspelt(Question question) {
        String text = question.text();
        Random random = new Random(text.hashCode());
        return LONG_WORD
                .matcher(text)
                .results()
                .max(Comparator.comparingInt(word -> word.group().length()))
                .map(word -> {
                    int at = random.nextInt(word.start() + 1, word.end() - 1);
                    String slip = switch (random.nextInt(3)) {
                        case 0 -> "" + text.charAt(at + 1);
                        case 1 -> text.charAt(at) + text.substring(at, at + 2);
                        default -> "" + text.charAt(at + 1) + text.charAt(at);
                    };
                    return question.reworded(text.substring(0, at) + slip + text.substring(at + 2));
                })
                .orElse(question);
    }
}
