package rekal.agents.vscode;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.session.Outcome;

/** A call as the editor showed it; absent if it did not. Only here are a command's exit code and a refusal kept. */
record ToolInvocation(Json part) {
    static final ToolInvocation NONE = new ToolInvocation(Json.ABSENT);
    private static final long DENIED = 0;
    private static final long SKIPPED = 5;
    private static final Pattern FAILURE = Pattern.compile(
            "\\A(?:ERROR(?::| while calling tool)|String replacement failed|Applying patch failed)|Command exited with code [1-9]\\d*\\s*\\z");

    static boolean isOne(Json part) {
        return part.text("kind").equals("toolInvocationSerialized");
    }

    String id() {
        return part.text("toolCallId");
    }

    /** Empty for any tool but the terminal. */
    String command() {
        Json terminal = part.get("toolSpecificData");
        return requireNonNullElse(terminal.get("commandLine").textOrNull("original"), terminal.text("command"));
    }

    /** {@code told} is the output as the model got it, or blank if the chat did not keep that. */
    String output(String told) {
        return told.isBlank()
                ? part.text("resultError")
                        + part.get("toolSpecificData")
                                .get("terminalCommandOutput")
                                .text("text")
                : told;
    }

    Outcome outcome(String told) {
        boolean failed =
                part.get("toolSpecificData").get("terminalCommandState").number("exitCode") != 0
                        || part.get("resultError").isTrue()
                        || part.get("resultError").isText()
                        || part.get("resultDetails").get("isError").isTrue()
                        || FAILURE.matcher(told).find();
        return Tools.outcome(isRefused() || told.startsWith("The user chose to skip the tool call"), failed);
    }

    private boolean isRefused() {
        Json confirmed = part.get("isConfirmed");
        if (confirmed.get("type").isPresent()) {
            return confirmed.number("type") == DENIED || confirmed.number("type") == SKIPPED;
        }
        return confirmed.value() instanceof Boolean && !confirmed.isTrue();
    }
}
