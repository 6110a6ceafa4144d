package rekal.capture.reader.codex;

import java.util.regex.Pattern;
import rekal.capture.json.Json;

/** Codex's own helpers, such as its reviewer of approvals. They are given their parent's history, tool output included, as a prompt. */
public final class Helpers {
    private static final Pattern KIND = Pattern.compile("guardian|compact|memory");
    private static final Pattern TOOL_OUTPUT = Pattern.compile("(?m)^\\[\\d{1,9}] tool \\S{1,200} (?:result|call): ");

    private Helpers() {}

    /** By the {@code source} in a rollout's header. */
    static boolean isOne(Json source) {
        Json subagent = source.get("subagent");
        return source.get("internal").isPresent()
                || KIND.matcher(subagent.text() + subagent.text("other")).find();
    }

    /** Whether a session of some agent is a helper's, by one of the turns that were stored of it. */
    public static boolean isOne(String source, boolean runByAgent, String turn) {
        return source.equals(CodexReader.SOURCE) && runByAgent && replaysToolOutput(turn);
    }

    static boolean replaysToolOutput(String prompt) {
        return prompt.contains("] tool ") && TOOL_OUTPUT.matcher(prompt).find();
    }
}
