package rekal.capture.session;

import org.jspecify.annotations.Nullable;

/**
 * What a tool was asked to do.
 *
 * @param path absolute as a reader gives it, when the transcript tells the folder
 * @param edit whether the tool changes that file
 * @param folder where a command starts, or what another call with no path works on, if the transcript tells; else empty
 */
public record ToolUse(
        String tool, @Nullable String path, @Nullable String command, boolean edit, Written written, String folder) {
    /** The tool that is named for a file which a shell command wrote. Such an edit stands even if a later part of its command failed. */
    public static final String SHELL_WRITE = "shell-write";

    public ToolUse(String tool, @Nullable String path, @Nullable String command, boolean edit, Written written) {
        this(tool, path, command, edit, written, "");
    }

    public ToolUse in(String start) {
        return new ToolUse(tool, path, command, edit, written, start);
    }

    public static ToolUse plain(String tool, @Nullable String path, @Nullable String command) {
        return new ToolUse(tool, path, command, false, Written.NOTHING);
    }

    public static ToolUse editing(String tool, @Nullable String path, Written written) {
        return new ToolUse(tool, path, null, true, written);
    }
}
