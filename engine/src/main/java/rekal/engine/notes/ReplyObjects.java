package rekal.engine.notes;

import java.util.List;
import java.util.regex.Pattern;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Finds the JSON objects of a reply. Models put a fence, a sentence or an array around them, and spread one over several lines. */
final class ReplyObjects {
    /** An object with no other inside it. */
    private static final Pattern OBJECT = Pattern.compile("\\{(?:[^{}\"]++|\"(?:[^\"\\\\\\n]++|\\\\.)*+\")*+}");

    private ReplyObjects() {}

    static List<Json> in(String reply) {
        return OBJECT.matcher(reply)
                .results()
                .map(found -> JsonText.parse(found.group()))
                .filter(Json::isObject)
                .toList();
    }
}
