package rekal.agents.gemini;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import rekal.agents.hooks.CommonDialect;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/**
 * Gemini CLI's hooks. What one says before a tool does not reach the model. {@code PreCompress} is of no use, since it fires before
 * every request, whether or not anything is compressed.
 */
final class GeminiHooks implements HookDialect {
    private static final Pattern FAILED = Pattern.compile("(?m)^Exit Code: (?!0$)\\d");

    private static final CommonDialect COMMON = new CommonDialect(
            new CommonDialect.Tool("AfterTool", "replace|write_file"),
            new CommonDialect.Tool("AfterTool", "run_shell_command"),
            event -> Optional.of(Fields.content(event.get("tool_response").get("llmContent")))
                    .filter(FAILED.asPredicate()),
            List.of("AfterAgent", "SessionEnd"),
            Duration.ofSeconds(60));

    static List<SettingsEntry> entries(String file, String command) {
        return COMMON.entries(file, command, TimeUnit.MILLISECONDS);
    }

    @Override
    public HookEvent read(Json event, String folder) {
        HookEvent read = COMMON.read(event, folder);
        if (!(read.occasion() instanceof HookEvent.Edited edited)) {
            return read;
        }
        Json response = event.get("tool_response");
        return new HookEvent(
                read.session(),
                read.folder(),
                response.get("error").isPresent()
                        ? new HookEvent.Other()
                        : new HookEvent.Edited(
                                edited.edits().stream()
                                        .map(edit -> withOldFile(edit, response.get("returnDisplay")))
                                        .toList(),
                                true));
    }

    /** What the user is shown has the file as it was, and as it is once Gemini or the user has corrected the model's text. */
    private static ToolUse withOldFile(ToolUse edit, Json shown) {
        if (edit.written().extent() != Written.Extent.WHOLE_FILE) {
            return edit;
        }
        String text = shown.get("newContent").isText()
                ? shown.text("newContent")
                : edit.written().text();
        return ToolUse.editing(edit.tool(), edit.path(), Written.wholeFile(text, shown.text("originalContent")));
    }

    @Override
    public String answer(Json event, String text) {
        return COMMON.answer(event, text);
    }

    @Override
    public Duration timeLimit() {
        return COMMON.timeLimit();
    }
}
