package rekal.engine.importer;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.git.Git;

/** Finds where Entire keeps its checkpoints: all on one branch, local or remote-tracking, or each in a ref of its own. */
final class EntireRefs {
    /**
     * One of them.
     *
     * @param checkpoint the id of the checkpoint that is its whole tree; empty for the branch
     */
    record Ref(String name, String commit, String checkpoint) {}

    /** Selects them all. */
    static final String ALL = "entire/checkpoints";

    private static final Pattern NAME = Pattern.compile("(?:.+/)?" + ALL + "(?:/.*)?");
    private static final Pattern LINE = Pattern.compile(
            "(\\w+) commit\t(refs/(?:(?:heads|remotes/.+)/" + ALL + "/v1|" + ALL + "/\\w\\w/(\\w{12}|\\w{26})))");

    private EntireRefs() {}

    /** Whether a name could select some, whether or not the repository has them. */
    static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    /** Those whose full names have this one in them, between slashes. */
    static List<Ref> named(Git git, String name) {
        String part = "/" + name.replaceFirst("/+$", "") + "/";
        return git
                .require("for-each-ref", "refs/heads/" + ALL, "refs/remotes/**/" + ALL + "/v1", "refs/" + ALL)
                .lines()
                .stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> new Ref(
                        line.group(2),
                        line.group(1),
                        Optional.ofNullable(line.group(3)).orElse("")))
                .filter(ref -> ("/" + ref.name() + "/").contains(part))
                .toList();
    }
}
