package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apiguardian.api.API;

/** Shortens a turn to its opening sentences. */
@API(status = INTERNAL)
public final class Shortener {
    private Shortener() {}

    public static String of(String text, int length) {
        List<String> sentences = Statements.of(text).stream()
                .filter(statement -> statement.isProse() || text.length() <= length)
                .flatMap(statement -> statement.sentences().stream())
                .toList();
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
