package rekal.capture.reader;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;

/** Picks the few lines of a failed command's output that say what went wrong, and tells when two such lines say the same. */
@API(status = INTERNAL)
public final class ErrorLines {
    private static final int MOST_LINES = 8;

    /** Of a longer output, so much of its start and of its end is read. */
    private static final int EACH_END = 16_000;

    private static final int LONGEST_LINE = 1000;

    /** An output of so few lines is all about its failure, whatever its words. */
    private static final int FEW_LINES = 3;

    private static final int LETTERS_OF_A_SIGNATURE = 14;

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[A-Za-z]");
    private static final Pattern LABEL = Pattern.compile("^(?:\\[[\\w:.-]{1,30}+] ++|Output: |Error: (?=Exit code))");
    private static final Pattern PLACE = Pattern.compile(
            "^(?:--> )?[\\w./@~+-]++(?<=\\w)(?::\\d++|\\(\\d++,\\d++\\)|:\\[\\d++,\\d++])(?::\\d++)?:? ++\\S");

    private static final Pattern COMPLAINT = Pattern.compile(
            "(?i)(?:error|exception)\\b|\\b(?:fatal|panic|fail(?:ed|ure)?|conflict|denied|refused|rejected|not (?:found|permitted|a \\w+|installed|defined|allowed)|no such|no matches|cannot|can['’]t|could ?n[o'’]t|unable to|undefined|unresolved|invalid|unknown|unexpected|unrecognized|missing|timed out|already exists|does not exist|segmentation fault|out of memory|assert\\w*)\\b|^E {2,}|^[✗✘×❌]");

    /** It says that something failed, or passed, and not why. */
    private static final Pattern BANNER = Pattern.compile(
            "(?i)(?:(?:process |command )?exit(?:ed with)? (?:code|status):? -?\\d+|error: \\(none\\)|FAIL(?:ED)?(?:\\s+\\S+(?:\\s+(?:[\\d.]+s|\\[\\w+ failed]))?)?|(?:ERROR )?task failed|BUILD FAIL\\w+.*|(?:found )?\\d+ (?:issues?|errors?|problems?|failed|passed)\\b.*|tests?(?: suites)?(?: run)?: .*|(?:ok|PASS|SKIP)\\b.*|(?:=== |--- (?:PASS|SKIP)|hint: |\\$ |\\* \\w+: \\d|\\? |# |at |File \"|Traceback |make(?:\\[\\d+])?: \\*\\*\\*|npm (?:ERR!|error) (?:code|errno|A complete log)|[✓✔]).*|.*(?:--verbose|--help|--stacktrace|-X switch|-e switch|\\[Help \\d]).*|</?[\\w-]+>|(?:wall time|output|chunk id|process group pgid|original token count|script error)\\b.*|\\[Request interrupted.*|[\\W\\d]*)");

    /** A program logs such lines also when all goes well. */
    private static final Pattern ROUTINE =
            Pattern.compile("\\b(?:INFO|DEBUG|TRACE|WARN|WARNING)\\b|^[Ww]arning:|\\boutput:");

    private static final Pattern EXPECTATION =
            Pattern.compile("(?i)\\b(?:expected|want|should|must)\\b|\\([a-z]++\\)$");
    private static final Pattern NAME_ALONE = Pattern.compile("(?:--- FAIL:|FAILED|FAIL:|●) \\S+(?: \\([\\d.]+s\\))?");
    private static final Pattern STEPS = Pattern.compile("&&|\\|\\||[;\\n(`]");

    private static final Pattern SHOWS_A_FILE = Pattern.compile(
            "\\s*+(?:(?:do|then|else|sudo|command|\\w+=\\S*) ++)*+(?:\\S*/)?(?:(?:z?cat|bat|tac|nl|head|tail|less|more|[eza]?grep|rg|ag|sed(?! +-i)|awk|cut|sort|jq|yq|diff|xxd|od|strings|base64|env$|printenv|Get-Content)(?![\\w.-])(?! *+(?:>|<<))|git (?:-C \\S+ |--no-pager )*+(?:show|diff|log|grep|blame|cat-file)\\b)|.*(?:xargs|-exec) (?:-\\S+ )*+(?:cat|grep|head|sed)\\b");

    private static final Pattern PROGRAMS_COMPLAINT = Pattern.compile(
            "(?:\\S*/)?(?:z?cat|head|tail|grep|rg|sed|awk|jq|diff|ls|cd|find|(?:ba|z|da)?sh|\\(eval\\)|fatal):.*(?i:no such file|not found|is a directory|permission denied|not a git|unknown revision|bad (?:revision|object)|does not exist|no matches).*");

    private static final Pattern CHANGEABLE = Pattern.compile(
            "(?<![^\\s'\"`(=\\[])[\\w.@~+-]*+(?:/[\\w.@~+-]*+)++|\\b[\\w-]++\\.[a-z]{1,4}(?=[:(]\\[?\\d)|\\b(?:0x)?(?=[a-f]*+\\d)[\\da-f]{6,}+\\b|(?<![a-z_])\\d++(?:[.:,TZ-]\\d++)*+(?:ms|s|m|h)?");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]++");

    /** How much a line tells. */
    private enum Worth {
        TELLS_WHERE,
        TELLS,
        PLACES,
        NAMES,
        WARNS,
        NOTHING
    }

    private ErrorLines() {}

    /**
     * The most telling first. Of a command that may have shown a file, it takes only the complaints of the shell and of such programs.
     *
     * @param redaction is applied before any line is chosen, since a secret may span several
     */
    public static List<String> of(String command, String output, UnaryOperator<String> redaction) {
        List<String> all = redaction
                .apply(COLOUR.matcher(OwnOutput.withoutRecalled(bounded(output)))
                        .replaceAll(""))
                .lines()
                .map(line -> LABEL.matcher(Titles.cut(line, LONGEST_LINE).strip())
                        .replaceFirst("")
                        .strip())
                .toList();
        boolean showsFiles = showsFiles(command);
        // A compiler quotes a line of the source above its caret.
        List<String> lines = IntStream.range(0, all.size())
                .filter(at -> !all.get(Math.min(at + 1, all.size() - 1)).matches("[\\d\\s|]*+[\\^~]++.*")
                        && !all.get(at).matches(">? ?\\d++ *+\\|.*"))
                .mapToObj(all::get)
                .filter(line -> !BANNER.matcher(line).matches()
                        || NAME_ALONE.matcher(line).matches())
                .filter(line -> !showsFiles || PROGRAMS_COMPLAINT.matcher(line).matches())
                .toList();
        Map<Worth, List<String>> byWorth =
                lines.stream().collect(Collectors.groupingBy(ErrorLines::worthOf, TreeMap::new, Collectors.toList()));
        if (lines.size() > FEW_LINES || byWorth.size() > 1) {
            byWorth.remove(Worth.NOTHING);
        }
        Set<String> said = new HashSet<>();
        return byWorth.values().stream()
                .flatMap(List::stream)
                .filter(line -> said.add(essenceOf(line)))
                .limit(MOST_LINES)
                .toList();
    }

    /** Whether some step of a command prints a file. One that only filters another's output, after a pipe, does not. */
    public static boolean showsFiles(String command) {
        return STEPS.splitAsStream(Titles.cut(command, EACH_END))
                .anyMatch(step ->
                        SHOWS_A_FILE.matcher(Titles.cut(step, LONGEST_LINE)).lookingAt());
    }

    /** The same for lines that differ only in paths, numbers and times. Empty for one that too many failures have. */
    public static OptionalLong signatureOf(String line) {
        String essence = essenceOf(line);
        return essence.replace(" ", "").length() < LETTERS_OF_A_SIGNATURE
                        || worthOf(line) == Worth.NAMES
                        || ROUTINE.matcher(line).find()
                ? OptionalLong.empty()
                : OptionalLong.of(Hashes.text(essence));
    }

    private static String essenceOf(String line) {
        return WORD.matcher(CHANGEABLE.matcher(line.toLowerCase(Locale.ROOT)).replaceAll(" "))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining(" "));
    }

    private static Worth worthOf(String line) {
        if (NAME_ALONE.matcher(line).matches()) {
            return Worth.NAMES;
        }
        boolean placed = PLACE.matcher(line).lookingAt();
        boolean isCode = !placed
                && (line.endsWith("{")
                        || line.contains(" := ")
                        || line.matches("(?:return|if|throw|raise|catch|except|func|def)\\b.*"));
        boolean complains = !isCode && COMPLAINT.matcher(line).find();
        if (ROUTINE.matcher(line).find()) {
            return complains ? Worth.WARNS : Worth.NOTHING;
        }
        if (placed) {
            return complains || EXPECTATION.matcher(line).find() ? Worth.TELLS_WHERE : Worth.PLACES;
        }
        return complains ? Worth.TELLS : Worth.NOTHING;
    }

    /** Whole lines, so that no secret is cut before it is redacted. */
    private static String bounded(String output) {
        if (output.length() <= 2 * EACH_END) {
            return output;
        }
        int end = output.indexOf('\n', output.length() - EACH_END);
        return output.substring(0, output.lastIndexOf('\n', EACH_END) + 1) + (end < 0 ? "" : output.substring(end + 1));
    }
}
