package rekal.engine.notes;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Finds the JSON objects of a reply. Models put a fence, a sentence or an array around them, and spread one over several lines. */
final class ReplyObjects {
    /** An object with no other inside it. */
    private static final Pattern OBJECT = Pattern.compile("\\{(?:[^{}\"]++|\"(?:[^\"\\\\\\n]++|\\\\.)*+\")*+}");

    private static final Pattern EMPTY_OBJECT = Pattern.compile("(?m)^[\\h`\\[]*+\\{\\s*+}[\\h`\\].]*+$");

    private static final Pattern LAST_COMMA = Pattern.compile(",\\s*+}$");

    private ReplyObjects() {}

    /** Only an empty object on a line of its own does. Code and error messages have such objects too. */
    static boolean saysThereIsNothing(String reply) {
        return EMPTY_OBJECT.matcher(reply).find();
    }

    /** What was meant as an object and cannot be read is absent, so that it can be counted. */
    static List<Json> in(String reply) {
        return OBJECT.matcher(reply)
                .results()
                .map(MatchResult::group)
                .filter(object -> object.contains("\""))
                .map(object -> JsonText.parse(LAST_COMMA.matcher(object).replaceFirst("}")))
                .toList();
    }
}
