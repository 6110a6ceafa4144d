package rekal.search.why;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.index.link.LineVariants;

/** Tells by a line's shape what it declares, in the languages that most code is written in. */
public final class Declarations {
    private static final int LONGEST_LINE = 400;
    private static final int LONGEST_BLOCK = 2000;
    private static final String NAME = "([\\p{L}_$][\\p{L}\\p{N}_$]*+)";
    private static final String MODIFIERS =
            "(?:(?:export|default|pub(?:\\(\\w+\\))?|public|private|protected|internal|static|final|abstract|async|unsafe|sealed|data|open|override|suspend|inline|extern|declare|local|const(?= fn)|@\\w+) )*+";
    private static final Pattern BY_KEYWORD = Pattern.compile(MODIFIERS
            + "(?:func(?: \\([^)]*\\))?|function\\*?|def|defp|fn|fun|sub|class|struct|interface|enum(?: class)?|trait|type|typealias|record|object|module|protocol|#define) (?:<[^>]*> )?(?:\\w+\\.)*"
            + NAME);

    /** A word of a type, or a modifier. One that ends in a colon or a comma, or is such a keyword, leads to a call. */
    private static final String TYPE_WORD =
            "(?!(?:return|else|elif|new|throw|await|yield|case|go|defer|if|for|while|switch|with|assert|raise|print|import|from|not|and|or|in|is|export default)\\b)"
                    + "(?=[\\w@<\\[])(?:[\\w\\[\\].?*&@]++|::|<[^()=]*>)++ [*&]*+";

    /** What follows a name: parameters and a body, or parameters that have types. A call has neither. */
    private static final String SIGNATURE = "(?: ?\\([^;]*\\)[^;()]*\\{(?: ?}| //.*)?"
            + "|\\((?:void)?\\)(?: const| throws .*)?"
            + "|\\((?:[\\w@][\\w\\[\\].?*&:]*+(?:<[^()]*>[*&]?)? [*&]*+[\\w@][^;]*(?<!\\.))?)$";

    private static final Pattern BY_TYPE =
            Pattern.compile("(?:" + TYPE_WORD + "){1,8}(?:\\w+::)*(?!func\\()" + NAME + SIGNATURE);
    private static final Pattern BY_BRACE =
            Pattern.compile(MODIFIERS + "(?!(?:if|for|while|switch|catch|func|function|synchronized|try)\\b)" + NAME
                    + " ?\\([^()\"']*\\)(?:: [^{]+)? ?\\{$");
    private static final Pattern VALUE =
            Pattern.compile(MODIFIERS + "(?:(?:const|let|var|val|readonly|type) )?(?!<)(?:[\\w<>\\[\\],.?]+ ){0,3}?"
                    + NAME + "(?:: ?(?![ \"])[^=]+?| +([\\w.*\\[\\]]+))? *=(?![=~>]).*");
    private static final Pattern CONSTANT = Pattern.compile("[^=]*\\b(?:const|static|final|readonly|export)\\b");

    /** The signs of a language that puts a value's type before its name. */
    private static final Pattern TYPE_FIRST =
            Pattern.compile("(?:.*;(?: *//.*)?|[^=]*\\b(?:static|final|readonly|private|protected|public)\\b.*)");

    private Declarations() {}

    /** The function or type that a line declares. */
    public static Optional<String> blockIn(String line) {
        String text = LineVariants.unmarked(line).strip();
        return text.length() > LONGEST_LINE || Comments.isComment(text)
                ? Optional.empty()
                : Stream.of(BY_KEYWORD, BY_TYPE, BY_BRACE)
                        .map(form -> form.matcher(text))
                        .filter(Matcher::lookingAt)
                        .map(found -> found.group(1))
                        .findFirst();
    }

    /** The function or type that a line declares, or else the name that it gives a value. */
    public static Optional<String> nameIn(String line) {
        return blockIn(line).or(() -> valueIn(line));
    }

    /** Whether a line declares a function, a type or a constant of this name. */
    public static boolean declares(String line, String name) {
        return blockIn(line).filter(name::equals).isPresent()
                || (assigns(line, name)
                        && (indent(line) == 0 || CONSTANT.matcher(line).lookingAt()));
    }

    /** Whether a line gives this name a value, as in a block of constants. */
    public static boolean assigns(String line, String name) {
        return valueIn(line).filter(name::equals).isPresent();
    }

    private static Optional<String> valueIn(String line) {
        String text = LineVariants.unmarked(line).strip();
        if (text.length() > LONGEST_LINE || Comments.isComment(text) || text.matches("[^=]*:=.*")) {
            return Optional.empty();
        }
        Matcher value = VALUE.matcher(text);
        if (!value.matches()) {
            return Optional.empty();
        }
        String second = value.group(2);
        return Optional.of(second != null && TYPE_FIRST.matcher(text).matches() ? second : value.group(1));
    }

    /** The place, from 0, of the declaration that a line stands in or is. */
    static OptionalInt around(List<String> file, int line) {
        return above(file, line, indent(file.get(line)) + 1);
    }

    /** The name of the type or function that a declaration stands in. */
    public static Optional<String> ownerOf(List<String> file, int line) {
        return above(file, line, indent(file.get(line))).stream()
                .mapToObj(file::get)
                .findFirst()
                .flatMap(Declarations::blockIn);
    }

    private static OptionalInt above(List<String> file, int line, int shallowerThan) {
        int depth = shallowerThan;
        for (int at = line; at >= Math.max(0, line - LONGEST_BLOCK) && depth > 0; at--) {
            String text = file.get(at);
            if (!text.isBlank()
                    && indent(text) < depth
                    && !text.strip().matches("[)\\]{].*")
                    && !Comments.isComment(text.strip())) {
                if (blockIn(text).isPresent()) {
                    return OptionalInt.of(at);
                }
                depth = indent(text);
            }
        }
        return OptionalInt.empty();
    }

    /** The place of the last line of what is declared at a place: all that is indented further, and a bracket that closes it. */
    public static int endOf(List<String> file, int start) {
        int end = start;
        for (int at = start + 1; at < Math.min(file.size(), start + LONGEST_BLOCK); at++) {
            String text = file.get(at);
            boolean closes =
                    indent(text) == indent(file.get(start)) && text.strip().matches("[)\\]{}].*|end");
            if (!text.isBlank() && indent(text) <= indent(file.get(start)) && !closes) {
                break;
            }
            end = text.isBlank() ? end : at;
        }
        return end;
    }

    private static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }
}
