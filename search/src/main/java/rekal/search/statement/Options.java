package rekal.search.statement;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The numbers and letters by which an agent lists options, and by which a person picks one. */
public final class Options {
    private static final Pattern LISTED =
            Pattern.compile("(?i)[-*# ]*+(?:option |approach |issue |\\()?(\\d\\d?|[a-e])\\**(?:[.):]| [-–—(])");

    /** A lower-case "a" counts only at the end, as it is otherwise the article. */
    private static final Pattern PICKED = Pattern.compile("(?<![\\w'’.])(?:\\d\\d?|[A-Eb-e]|a(?=\\W*$))(?![\\w'’])");

    private static final int LONGEST_PICK = 60;

    private Options() {}

    /** The options that a short reply picks, such as "b" in "do b". */
    public static Set<String> pickedBy(String reply) {
        if (reply.length() > LONGEST_PICK) {
            return Set.of();
        }
        return PICKED.matcher(reply)
                .results()
                .map(option -> option.group().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    static String of(TextBlock block) {
        for (String start : List.of(block.lines().getFirst(), block.heading())) {
            Matcher option = LISTED.matcher(start);
            if (option.lookingAt()) {
                return option.group(1).toLowerCase(Locale.ROOT);
            }
        }
        return "";
    }
}
