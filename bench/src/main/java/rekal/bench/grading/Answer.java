package rekal.bench.grading;

import java.util.List;
import java.util.regex.Pattern;
import rekal.capture.session.Hashes;

/**
 * What a grader is shown. Nothing in it says whether notes or quotes gave it.
 *
 * @param type which of the rules in {@code grading.txt} applies
 * @param truth what it is judged against
 */
public record Answer(String id, String type, String question, List<String> truth, String answer) {
    /** Session ids are drawn anew at each staging. */
    private static final Pattern SESSION = Pattern.compile("\\b01[0-9A-Z]{10}\\b");

    /** The same answer always has the same id, so that its grade can be kept. */
    public static Answer of(String type, String question, List<String> truth, String text) {
        String answer = SESSION.matcher(text).replaceAll("01SESSION000");
        return new Answer(Long.toHexString(Hashes.text(question + "\n" + answer)), type, question, truth, answer);
    }
}
