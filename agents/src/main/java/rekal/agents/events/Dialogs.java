package rekal.agents.events;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Outcome;

/**
 * Finds the words in the calls by which an agent asks its user something: the question in the arguments, and in the result the
 * answer, or the reason for a refusal. It remembers the calls that await their result, because any tool's output can look like one.
 */
public final class Dialogs {
    private static final int MAX_OPEN = 16;
    private static final Set<String> ASKING =
            Set.of("askuser", "askuserquestion", "askquestion", "askfollowupquestion", "question", "requestuserinput");
    private static final Pattern ANSWER =
            Pattern.compile("(?s)(?:The )?[Uu]ser (?:responded|selected|answered|replied|chose):\\s*(.*)");
    private static final Pattern FEEDBACK = Pattern.compile(
            "(?s).{0,200}?(?:[Uu]ser(?:'s)? feedback|following feedback):\\s*(.*?)(?:\\n\\nThe plan is stored at:.*)?");
    private static final Pattern REJECTION =
            Pattern.compile("Plan (?:was )?(?:rejected|not approved)|(?:The )?[Uu]ser (?:rejected|dismissed|declined)");

    /** By call, the ids and places of those of its questions whose answers are secret. */
    private final Map<String, List<String>> open = new LinkedHashMap<>();

    public Dialogs(Json state) {
        state.fields().forEach((call, secrets) -> open.put(call, secrets.texts()));
    }

    public Object state() {
        return open;
    }

    /** Notes a call, and returns the questions that it asks, with the choices offered. Empty for any other tool. */
    public String started(long call, String tool, Json arguments) {
        String kind = tool.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        boolean asks = ASKING.contains(kind);
        if (!asks && !kind.matches("exitplanmode|planexit")) {
            return "";
        }
        List<Json> questions = questionsIn(arguments);
        List<String> secrets = new ArrayList<>();
        for (int at = 0; at < questions.size(); at++) {
            if (questions.get(at).get("isSecret").isTrue()
                    || questions.get(at).get("is_secret").isTrue()) {
                secrets.addAll(List.of(questions.get(at).text("id"), Integer.toString(at)));
            }
        }
        open.put(Long.toHexString(call), secrets);
        if (open.size() > MAX_OPEN) {
            open.remove(open.keySet().iterator().next());
        }
        return asks ? questions(arguments) : "";
    }

    private static List<Json> questionsIn(Json arguments) {
        return arguments.get("questions").isPresent()
                ? arguments.get("questions").items()
                : List.of(arguments);
    }

    public static String questions(Json arguments) {
        List<String> lines = new ArrayList<>();
        for (Json question : questionsIn(arguments)) {
            lines.add(requireNonNullElse(question.textOrNull("question", "prompt", "message"), ""));
            for (Json option : question.get(question.get("choices").isPresent() ? "choices" : "options")
                    .items()) {
                String description = option.text("description");
                lines.add("- " + option.text() + option.text("label")
                        + (description.isEmpty() ? "" : ": " + description));
            }
        }
        return String.join("\n", lines);
    }

    /** Answers in the form that {@link #ended} takes. Absent if all are blank. */
    public static Json answers(List<String> texts) {
        List<String> said =
                texts.stream().map(String::strip).filter(text -> !text.isEmpty()).toList();
        return said.isEmpty() ? Json.ABSENT : new Json(said);
    }

    /** Whether a call awaits a person, and its output says that they turned it down. Agents record that as a success. */
    public boolean isRejected(long call, String output) {
        return open.containsKey(Long.toHexString(call))
                && REJECTION.matcher(output).lookingAt();
    }

    /** What the person said as a call ended; empty if nothing. {@code answers} are those that the agent keeps beside the output. */
    public String ended(long call, Outcome outcome, String output, Json answers) {
        List<String> secrets = open.remove(Long.toHexString(call));
        if (secrets == null && outcome != Outcome.REFUSED) {
            return "";
        }
        Json given =
                answers.isPresent() ? answers : Tools.parsed(new Json(output)).get("answers");
        if (secrets != null && given.isPresent()) {
            Map<String, Json> byQuestion = given.fields();
            List<Json> inOrder = given.items();
            IntStream.range(0, inOrder.size()).forEach(at -> byQuestion.put(Integer.toString(at), inOrder.get(at)));
            secrets.forEach(byQuestion::remove);
            return byQuestion.values().stream()
                    .flatMap(answer -> Fields.blocks(answer.isObject() ? answer.get("answers") : answer).stream())
                    .map(answer -> answer.replaceFirst("^user_note: ", ""))
                    .collect(Collectors.joining("\n"));
        }
        if (secrets != null && !secrets.isEmpty()) {
            return "";
        }
        return Stream.of(ANSWER, FEEDBACK)
                .map(form -> form.matcher(output))
                .filter(Matcher::matches)
                .findFirst()
                .map(said -> said.group(1).strip())
                .orElse("");
    }
}
