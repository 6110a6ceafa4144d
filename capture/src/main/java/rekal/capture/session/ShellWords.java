package rekal.capture.session;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the text of a shell command tells about the places that it works in. */
public final class ShellWords {
    private static final Pattern MOVE = Pattern.compile(
            "\\s*\\(?\\s*(?:cd|pushd|git -C)\\s+(?:\"([^\"$`]+)\"|'([^']+)'|([^\\s;&|)$`-][^\\s;&|)$`]*))");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s\"'`;&|<>()=,:]+");

    private ShellWords() {}

    /** The folder that a command runs in: the one that it starts in, or the one that it opens by changing to. */
    public static String folderOf(String command, String start) {
        Matcher move = MOVE.matcher(command);
        if (!move.lookingAt()) {
            return start;
        }
        String target = IntStream.rangeClosed(1, move.groupCount())
                .mapToObj(move::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return target.startsWith("/") || target.startsWith("~") ? target : start + "/" + target;
    }

    /** The words that may name a file or a folder by more than a plain name. */
    public static List<String> paths(String command) {
        return SEPARATORS
                .splitAsStream(command.replaceAll("\\$\\{?HOME}?", "~")
                        .replaceAll("\\$(?:\\{?PWD}?|\\(pwd\\))/|(?<![\\w.])\\./", ""))
                .filter(word -> word.contains("/") || word.equals(".."))
                .toList();
    }
}
