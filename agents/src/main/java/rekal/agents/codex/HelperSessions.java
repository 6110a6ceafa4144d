package rekal.agents.codex;

import java.util.regex.Pattern;
import rekal.capture.json.Json;

/** Codex's own helpers, such as its reviewer of approvals. They are given their parent's history, tool output included, as a prompt. */
final class HelperSessions {
    private static final Pattern KIND = Pattern.compile("guardian|compact|memory");
    private static final Pattern TOOL_OUTPUT = Pattern.compile("(?m)^\\[\\d{1,9}] tool \\S{1,200} (?:result|call): ");

    private HelperSessions() {}

    /** By the {@code source} in a rollout's header. */
    static boolean isOne(Json source) {
        Json subagent = source.get("subagent");
        return source.get("internal").isPresent()
                || KIND.matcher(subagent.text() + subagent.text("other")).find();
    }

    static boolean replaysToolOutput(String prompt) {
        return prompt.contains("] tool ") && TOOL_OUTPUT.matcher(prompt).find();
    }
}
