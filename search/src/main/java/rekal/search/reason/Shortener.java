package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apiguardian.api.API;

/** Shortens a turn to whole sentences: its opening, and those that say most about some words. */
@API(status = INTERNAL)
public final class Shortener {
    /** A sentence, or a line of a list. */
    private record Sentence(int number, String text, double merit) {}

    private static final String CUT = "…";

    private Shortener() {}

    public static String of(String text, Set<String> terms, int length) {
        Scorer scorer = Scorer.forCode(terms);
        List<String> texts = Statements.of(text).stream()
                .filter(statement -> statement.isProse() || text.length() <= length)
                .flatMap(statement -> statement.sentences().stream())
                .toList();
        List<Sentence> best = IntStream.range(0, texts.size())
                .mapToObj(number -> new Sentence(
                        number, texts.get(number), scorer.weigh(texts.get(number)) + (number == 0 ? length : 0)))
                .sorted(Comparator.comparingDouble(Sentence::merit).reversed())
                .toList();
        SortedMap<Integer, String> chosen = new TreeMap<>();
        int room = length;
        for (Sentence sentence : best) {
            // One that says nothing about the words is kept only to read on.
            if (sentence.text().length() <= room
                    && (sentence.merit() > 0 || chosen.containsKey(sentence.number() - 1))) {
                chosen.put(sentence.number(), sentence.text());
                room -= sentence.text().length() + 1;
            }
        }
        if (!chosen.containsKey(0)) {
            return Snippet.of(text, Map.of(), length).text();
        }
        StringJoiner shortened = new StringJoiner(" ");
        chosen.forEach((number, sentence) -> shortened.add(
                number + 1 == texts.size() || chosen.containsKey(number + 1) ? sentence : sentence + " " + CUT));
        return shortened.toString();
    }
}
