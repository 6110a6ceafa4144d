package rekal.agents.cline;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Written;

/** Reads the markup in a task's messages: where a tool's output starts, and the calls among the model's words. */
final class TaskText {
    static final String ENVIRONMENT = "<environment_details>";

    /** What starts a tool's output. Its group is the tool's name. */
    static final Pattern RESULT = Pattern.compile("(?m)^\\[(\\w+)(?: for '(?s:.{0,2000}?))?] Result:\\s*");

    /** A call's tag has a line of its own or a parameter after it. Any other is a sentence that names the tool. */
    private static final Pattern CALL = Pattern.compile("(?sm)(?:^(?=<\\w+>$)|(?=<\\w+>\\s*<))"
            + "<(execute_command|read_file|write_to_file|replace_in_file|apply_patch|search_files"
            + "|list_files|list_code_definition_names|browser_action|use_mcp_tool|access_mcp_resource|web_fetch|web_search|new_task"
            + "|ask_followup_question|attempt_completion|plan_mode_respond|act_mode_respond)>(.*?)(?:</\\1>|\\z)");

    private static final List<String> PARAMETERS =
            List.of("path", "content", "diff", "input", "command", "question", "result", "response");

    record Call(String tool, Json input) {}

    private TaskText() {}

    /** The model's words without its calls, which hold the text of files. */
    static String spoken(String text) {
        return CALL.matcher(Fields.without(text, "thinking")).replaceAll("");
    }

    static List<Call> calls(String text) {
        return CALL.matcher(Fields.without(text, "thinking"))
                .results()
                .map(call -> new Call(call.group(1), parameters(call.group(2))))
                .toList();
    }

    private static Json parameters(String body) {
        Map<String, String> parameters = new HashMap<>();
        PARAMETERS.forEach(name -> parameters.put(name, Fields.between(body, name)));
        return new Json(parameters);
    }

    /** What the SEARCH and REPLACE blocks of an edit write. */
    static Written written(String blocks) {
        StringBuilder before = new StringBuilder();
        StringBuilder after = new StringBuilder();
        StringBuilder side = before;
        for (String line : blocks.lines().toList()) {
            if (line.matches("[-<]{3,} SEARCH>?|[+>]{3,} REPLACE>?")) {
                side = before;
            } else if (line.matches("={3,}")) {
                side = after;
            } else {
                side.append(line).append('\n');
            }
        }
        return Written.of(after.toString(), before.toString());
    }
}
