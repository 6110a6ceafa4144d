package rekal.agents.cline;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what the person typed in a task's message.
 *
 * <p>Cline puts their words in a tag, but a file or a command's output can hold the same tag. So a tag counts only where Cline
 * writes it: at the start of a block or of a result, after nothing but Cline's own sentences. What follows the tag, such as the
 * text of a file that they mentioned, is left out.
 */
final class TaskPrompts {
    private static final Pattern RESULT_HEADING = Pattern.compile("(?s)\\[(\\w+)(?: for .*?)?] Result:\\s*");

    /** The tools whose result is the person's reply. */
    private static final Set<String> DIALOGS = Set.of(
            "ask_followup_question",
            "attempt_completion",
            "plan_mode_respond",
            "plan_mode_response",
            "new_task",
            "condense",
            "report_bug");

    private static final String FEEDBACK = "The user provided the following feedback:";

    /** These can stand in place of any tool's output. */
    private static final String DECISIONS =
            "The user (?:denied|approved) this operation and provided the following (?:feedback|context):"
                    + "|The user denied this operation\\.[^\\n]*?\\s" + FEEDBACK;

    private static final String INTRODUCTIONS = String.join(
            "|",
            DECISIONS,
            FEEDBACK,
            "The user has provided feedback on the results\\.[^\\n<]*",
            "The user provided feedback (?:on the condensed conversation summary|instead of creating a new task):",
            "The user did not submit the bug, and provided feedback [^\\n<]*:",
            "You seem to be having trouble proceeding\\.[^\\n<]*:",
            "\\[The user has switched to ACT MODE[^\\n]*]\\s*The user also provided [^\\n<]*:",
            "(?:\\[TASK RESUMPTION].*?\\n)?New (?:instructions for task continuation|message to respond to with [^\\n]*):",
            // What a slash command stands for.
            "<explicit_instructions[ >].*?</explicit_instructions>");

    /** Cline gives each tag a line of its own, which tells its closing tag from one that the person typed. */
    private static final String TAGGED =
            "\\s*<(?<tag>task|feedback|answer|user_message)>(?<edge>\\n?)(?<words>.*?)\\k<edge></\\k<tag>>";

    private static final Pattern IN_MESSAGE = Pattern.compile("(?s)(?:" + INTRODUCTIONS + ")?" + TAGGED);
    private static final Pattern IN_OUTPUT = Pattern.compile("(?s)(?:" + DECISIONS + ")" + TAGGED);

    private static final String STILL_RUNNING = "Command is still running in the user's terminal.";
    private static final Pattern LAST_FEEDBACK_END =
            Pattern.compile("\\n</feedback>(?=\\s*\\z|\\n\\n<[a-z]+_[a-z_]+[ >])");
    private static final Pattern MENTION = Pattern.compile("'([^'\\n]+)' \\(see below for \\w+ content\\)");

    private TaskPrompts() {}

    static String typed(List<String> blocks) {
        List<String> typed = new ArrayList<>();
        boolean inOutput = false;
        for (String block : blocks) {
            String text = block;
            Matcher heading = RESULT_HEADING.matcher(block);
            if (!inOutput && heading.lookingAt()) {
                inOutput = !DIALOGS.contains(heading.group(1));
                text = block.substring(heading.end());
            }
            // A heading that stands alone has its output in the next block.
            if (!text.isEmpty()) {
                Pattern form = inOutput ? IN_OUTPUT : IN_MESSAGE;
                String words = text.startsWith(STILL_RUNNING) ? afterOutput(text) : words(form, text);
                if (!words.isEmpty()) {
                    typed.add(words);
                }
                inOutput = false;
            }
        }
        return String.join("\n", typed);
    }

    /** What is typed while a command runs comes after its output so far, and only what it mentions can follow. */
    private static String afterOutput(String result) {
        Matcher end = LAST_FEEDBACK_END.matcher(result);
        int start = end.find() ? result.lastIndexOf("\n\n" + FEEDBACK, end.start()) : -1;
        return start < 0
                ? ""
                : words(IN_MESSAGE, result.substring(start, end.end()).strip());
    }

    private static String words(Pattern form, String text) {
        Matcher tagged = form.matcher(text);
        return tagged.lookingAt()
                ? MENTION.matcher(tagged.group("words").strip()).replaceAll("@$1")
                : "";
    }
}
