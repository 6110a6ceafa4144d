package rekal.search.quote;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import rekal.search.statement.Splitter;

/** Shortens a turn to its opening sentences. */
public final class Shortener {
    private Shortener() {}

    public static String of(String text, int length) {
        List<String> sentences = Splitter.sentences(text, form -> form.isProse() || text.length() <= length);
        StringJoiner opening = new StringJoiner(" ");
        for (String sentence : sentences) {
            if (opening.length() + sentence.length() > length) {
                return opening.length() == 0
                        ? Snippet.of(text, Map.of(), length).text()
                        : opening + " …";
            }
            opening.add(sentence);
        }
        return sentences.isEmpty() ? Snippet.of(text, Map.of(), length).text() : opening.toString();
    }
}
