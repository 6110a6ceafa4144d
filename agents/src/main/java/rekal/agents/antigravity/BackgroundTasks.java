package rekal.agents.antigravity;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;

/** The calls that went on in the background. A message of the system tells how each ended, perhaps many steps later. */
final class BackgroundTasks {
    private static final int MAX_RUNNING = 64;
    private static final Pattern STARTED = Pattern.compile("task id: (?:\\S*/)?([\\w-]+)");
    private static final Pattern MESSAGE_START = Pattern.compile("(?m)^(?=\\[Message] )");
    private static final Pattern ENDED = Pattern.compile(
            "(?m)(?:^|content=|<SYSTEM_MESSAGE>)"
                    + "Task id \"(?:[^\"]*/)?(?<task>[\\w-]+)\" [^\\n]{0,200}?(?:finished|(?<cancelled>cancell?ed))(?: with result:?)?");

    /** {@code step} is what the call's own step would have been, had the agent waited for it. */
    record Ending(String call, Json step) {}

    /** The ids of their calls, by the names of the tasks. */
    private final Map<String, String> running = new LinkedHashMap<>();

    BackgroundTasks(Json state) {
        state.fields().forEach((task, call) -> running.put(task, call.text()));
    }

    Object state() {
        return running;
    }

    void started(String call, Json step) {
        Matcher named = STARTED.matcher(step.text("content"));
        running.put(named.find() ? named.group(1) : nameByNumber(step), call);
        if (running.size() > MAX_RUNNING) {
            running.remove(running.keySet().iterator().next());
        }
    }

    /** The call of a running step that is now written again; else null. */
    @Nullable
    String take(Json step) {
        return running.remove(nameByNumber(step));
    }

    private static String nameByNumber(Json step) {
        return "task-" + step.number("step_index");
    }

    /** One step can bring several messages. */
    List<Ending> endedIn(String content) {
        List<Ending> endings = new ArrayList<>();
        for (String message : MESSAGE_START.splitAsStream(content).toList()) {
            Matcher ended = ENDED.matcher(message);
            String call = ended.find() ? running.remove(ended.group("task")) : null;
            if (call != null) {
                String output = message.substring(ended.end())
                        .replaceFirst("(?s)</SYSTEM_MESSAGE>.*", "")
                        .replaceAll("(?m)^Log: file://.*", "");
                String status = ended.group("cancelled") == null ? "DONE" : "CANCELED";
                endings.add(new Ending(call, new Json(Json.object("status", status, "content", output))));
            }
        }
        return endings;
    }
}
