package rekal.cli.output;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.text.Shell;

/**
 * Makes the commands that rekal suggests work when they are pasted somewhere else than in the repository that they are about.
 *
 * @param folder the one that they must name with {@code -C}; null if the user is there already
 */
public record Pasteable(@Nullable Path folder) {
    /**
     * The program's name in a command: after a quote, a colon or an indent. A command that needs no repository is left alone, and so is
     * one whose sentence says where to run it.
     */
    private static final Pattern PROGRAM = Pattern.compile("(?m)(?<=\\B'|: |&& |^ {2})"
            + "(?:rekal(?= (?:init|search|why|blame|show|digest|notes|resume|log|query|report|checkpoint|import|freeze|thaw|diff"
            + "|verify|forget|push|sync|export|index|status|model|stop|clean)\\b(?! --help))"
            + "|git(?= (?:show |fsck|shortlog |push [^']|config (?!--global))))"
            + "(?![^'\n]*' (?:in each|in that|where|there))");

    /** A command line for {@code rekal} or {@code git}. */
    public String command(String program, String arguments) {
        return program + (folder == null ? "" : " -C " + quoted(folder)) + " " + arguments;
    }

    /** A command line for any other program, which may change to a folder by itself. */
    public String elsewhere(String command) {
        return folder == null || command.startsWith("cd ") ? command : "cd " + quoted(folder) + " && " + command;
    }

    /** A message in rekal's own words, with each command in it. It must not quote a conversation. */
    public String within(String message) {
        return folder == null
                ? message
                : PROGRAM.matcher(message).replaceAll("$0 -C " + Matcher.quoteReplacement(quotedInMessage(folder)));
    }

    /** A message has its commands in single quotes. So the folder gets double ones, unless a shell would expand something in those. */
    private static String quotedInMessage(Path folder) {
        String quoted = quoted(folder);
        return quoted.startsWith("'") && folder.toString().matches("[^\"$`\\\\!]*")
                ? "\"" + Text.oneLine(folder.toString()) + "\""
                : quoted;
    }

    private static String quoted(Path folder) {
        return Text.oneLine(Shell.quoted(folder.toString()));
    }
}
