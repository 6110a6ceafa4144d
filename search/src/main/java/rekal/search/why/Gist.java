package rekal.search.why;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.passage.Piece;
import rekal.index.passage.Voice;
import rekal.search.Snippet;
import rekal.search.prose.Sentences;
import rekal.search.prose.Speech;

/** Shortens a turn to whole sentences: its opening, and those that say most about some words. */
public final class Gist {
    /** A sentence, or a line of a list. */
    private record Sentence(int number, String text, double merit) {}

    private static final String CUT = "…";

    private Gist() {}

    public static String of(String text, Set<String> terms, int length) {
        List<String> texts = Sentences.of(text, text.length() <= length);
        List<Sentence> best = IntStream.range(0, texts.size())
                .mapToObj(number -> new Sentence(
                        number, texts.get(number), merit(texts.get(number), terms) + (number == 0 ? length : 0)))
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
            return Snippet.of(new Piece(0, Voice.ASSISTANT, null, text), Map.of(), length)
                    .text();
        }
        StringJoiner gist = new StringJoiner(" ");
        chosen.forEach((number, sentence) -> gist.add(
                number + 1 == texts.size() || chosen.containsKey(number + 1) ? sentence : sentence + " " + CUT));
        return gist.toString();
    }

    /** How much a text says about the terms, and whether it gives a reason. */
    static double merit(String text, Set<String> terms) {
        long matches = terms.isEmpty()
                ? 0
                : CodeAnalyzer.INSTANCE.words(text).stream()
                        .map(CodeAnalyzer.Word::term)
                        .filter(terms::contains)
                        .distinct()
                        .count();
        return Math.sqrt((double) matches) + (!terms.isEmpty() && Speech.givesReason(text) ? 1 : 0);
    }
}
