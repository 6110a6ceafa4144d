package rekal.agents.droid;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.agents.events.Dialogs;
import rekal.capture.json.Json;

/** Droid writes its questions, and the answers to them, as text in which a mark such as {@code [option]} starts each line. */
final class Questionnaire {
    private static final Pattern QUESTION = Pattern.compile("(?m)^[ \\t]*(?:\\d+[.)][ \\t]*)?\\[question]");
    private static final Pattern DETAIL = Pattern.compile("(?m)^[ \\t]*(?=\\[(?:topic|option)])");
    private static final Pattern ANSWER = Pattern.compile("(?m)^\\[answer]");
    private static final String OPTION = "[option]";

    private Questionnaire() {}

    /** As the arguments with which other agents ask. */
    static Json questions(String text) {
        List<Object> questions = new ArrayList<>();
        for (String entry : entries(text)) {
            List<String> parts = List.of(DETAIL.split(entry, -1));
            List<String> options = parts.stream()
                    .filter(part -> part.startsWith(OPTION))
                    .map(part -> part.substring(OPTION.length()).strip())
                    .toList();
            String question = parts.getFirst().strip().replaceFirst(" \\(multi\\)\\z", "");
            questions.add(Json.object("question", question, "options", options));
        }
        return new Json(Json.object("questions", questions));
    }

    /** The output repeats each question above its answer. */
    static Json answers(String output) {
        if (!QUESTION.matcher(output).lookingAt()) {
            return Json.ABSENT;
        }
        return Dialogs.answers(entries(output).stream()
                .flatMap(entry -> Stream.of(ANSWER.split(entry, 2)).skip(1))
                .toList());
    }

    private static List<String> entries(String text) {
        List<String> parts = List.of(QUESTION.split(text, -1));
        return parts.subList(1, parts.size());
    }
}
