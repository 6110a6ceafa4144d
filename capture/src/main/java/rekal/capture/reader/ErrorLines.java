package rekal.capture.reader;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;

/** Picks the few lines of a failed command's output that say what went wrong, and tells when two such lines say the same. */
public final class ErrorLines {
    private static final int MOST_LINES = 8;

    private static final int LONGEST_COMMAND = 16_000;
    /** No more than the ledger keeps, so that a stored line is judged as it was when it was kept. */
    private static final int COMMAND_START = 150;

    private static final int LONGEST_STEP = 1000;
    /** An output of so few lines is all about its failure, so a weaker sign will do. */
    private static final int FEW_LINES = 3;

    private static final int LETTERS_OF_A_SIGNATURE = 14;

    private static final Pattern PLACE = Pattern.compile(
            "^(?:--> )?[\\w./@~+-]++(?<=\\w)(?::\\d++|\\(\\d++,\\d++\\)|:\\[\\d++,\\d++])(?::\\d++)?:? ++\\S");

    private static final Pattern COMPLAINT = Pattern.compile(
            "(?i)(?:error|exception)\\b|\\b(?:fatal|panic|fail(?:ed|ure)?|conflict|denied|refused|rejected|not (?:found|permitted|a \\w+|installed|defined|allowed)|no such|no matches|cannot|can['’]t|could ?n[o'’]t|unable to|undefined|unresolved|invalid|unknown|unexpected|unrecognized|missing|timed out|already exists|does not exist|segmentation fault|out of memory|assert\\w*)\\b|^E {2,}|^[✗✘×❌]");

    private static final Pattern WEAK_COMPLAINT = Pattern.compile(
            "(?i)(?<![\\w-])(?:no|not|nothing|\\w+n['’]t|must|requires?|required|usage:|expected|exceed(?:s|ed)|too (?:many|large|long)|timeout|errored|killed|abort(?:ed|ing)?|interrupted|blocked|bad|illegal|unsupported|unauthorized|forbidden|already|would be|has been|(?:found|has) \\d+ matches)(?= |\\.?$)");
    /** Many programs put their name before a message, in any language. */
    private static final Pattern SPEAKER = Pattern.compile("(?:\\S*/)?([\\w.-]++): \\S++ \\S.*");
    /** It says that something failed, or passed, and not why. */
    private static final Pattern BANNER = Pattern.compile(
            "(?i)(?:(?:process |command )?exit(?:ed with)? (?:code|status):? -?\\d+|error: \\(none\\)|FAIL(?:ED)?(?:\\s+\\S+(?:\\s+(?:[\\d.]+s|\\[\\w+ failed]))?)?|(?:ERROR )?task failed|BUILD FAIL\\w+.*|(?:found )?\\d+ (?:issues?|errors?|problems?|failed|passed)\\b.*|tests?(?: suites)?(?: run)?: .*|(?:ok|PASS|SKIP)\\b.*|(?:=== |--- (?:PASS|SKIP)|hint: |\\$ |\\* \\w+: \\d|\\? |# |at |File \"|Traceback |make(?:\\[\\d+])?: \\*\\*\\*|npm (?:ERR!|error) (?:code|errno|A complete log)|[✓✔]).*|.*(?:--verbose|--help|--stacktrace|-X switch|-e switch|\\[Help \\d]).*|</?[\\w-]+>|(?:wall time|output|chunk id|process group pgid|original token count|script error)\\b.*|\\[Request interrupted.*|[\\W\\d]*)");

    /** A program logs such lines also when all goes well. */
    private static final Pattern ROUTINE =
            Pattern.compile("\\b(?:INFO|DEBUG|TRACE|WARN|WARNING)\\b|^[Ww]arning:|\\boutput:");

    private static final Pattern EXPECTATION =
            Pattern.compile("(?i)\\b(?:expected|want|should|must)\\b|\\([a-z]++\\)$");
    private static final Pattern NAME_ALONE = Pattern.compile("(?:--- FAIL:|FAILED|FAIL:|●) \\S+(?: \\([\\d.]+s\\))?");
    /** A quoted text may be a command too, as for {@code sh -c} or {@code ssh}. */
    private static final Pattern STEPS = Pattern.compile(
            "&&|\\|\\||[;\\n`{]|(?<![\\w'\"] )\\(|(?:-\\w*c|ssh \\S++) ++['\"]|exec [^;&|]{1,200}? -- ");

    private static final String LAUNCHERS =
            "do|then|else|if|!|sudo(?: -[ug] \\S+)?|command|exec|time|nohup|env(?= \\S)|timeout \\S+|ssh \\S+|(?:docker|podman)(?: compose)? (?:exec|run)(?: -\\S+)* \\S+|-\\w+|\\w+=\\S*";
    private static final String PRINTERS =
            "z?cat|bat|tac|nl|head|tail|less|more|[eza]?grep|rg|ag|sed(?! +-i)|awk|cut|sort|jq|yq|diff|xxd|od|strings|base64|env\\s*$|printenv|Get-Content|gpg|sops|pass show|vault (?:read|kv)|op read|(?:source|\\.) \\S*\\.env(?:\\.\\w+)?(?!/)";
    private static final Pattern SHOWS_A_FILE = Pattern.compile(
            "\\s*+(?:(?:" + LAUNCHERS + ") ++)*+(?:\\S*/)?(?:(?:"
                    + PRINTERS
                    + ")(?![\\w.-])(?! *+(?:>(?!&)|<<|=))|git (?:-C \\S+ |--no-pager )*+(?:show|diff(?! --(?:stat|quiet|name-only|check))|log|grep|blame|cat-file)\\b|< *+[^<\\s])|.*(?:xargs|-exec) (?:-\\S+ )*+(?:cat|grep|head|sed)\\b");
    private static final Pattern PROGRAMS_COMPLAINT = Pattern.compile(
            "(?:\\S*/)?(?:z?cat|head|tail|grep|rg|sed|awk|jq|diff|ls|cd|find|(?:ba|z|da)?sh|\\(eval\\)|fatal):.*(?i:no such file|not found|is a directory|permission denied|not a git|unknown revision|bad (?:revision|object)|does not exist|no matches|(?:parse|syntax) error|unrecognized (?:argument|option)|(?:illegal|invalid) option).*");

    private static final Pattern STATEMENT = Pattern.compile("(?:return|if|throw|raise|catch|except|func|def)\\b.*");
    private static final Pattern CARET = Pattern.compile("[\\d\\s|]*+[\\^~]++.*");
    private static final Pattern NUMBERED = Pattern.compile(">? ?\\d++ *+\\|.*");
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

    private final String commandStart;
    private final boolean showsFiles;

    /** Each line is asked about several times, and the patterns are slow. */
    private final Map<String, Worth> worths = new HashMap<>();

    private final Map<String, Boolean> complaints = new HashMap<>();

    /** For the output of one command; empty for a tool that is no shell. */
    ErrorLines(String command) {
        commandStart = Titles.cut(command, COMMAND_START);
        showsFiles = showsFiles(command);
    }

    /** Whether a line says what went wrong. Of a command that may have shown a file, only the shell and such programs are believed. */
    boolean isComplaint(String line) {
        return complaints.computeIfAbsent(line, this::complains);
    }

    private Worth knownWorthOf(String line) {
        return worths.computeIfAbsent(line, ErrorLines::worthOf);
    }

    private boolean complains(String line) {
        boolean isOfAFileTool = PROGRAMS_COMPLAINT.matcher(line).matches();
        if (showsFiles || isOfAFileTool) {
            return isOfAFileTool;
        }
        Matcher speaker = SPEAKER.matcher(line);
        // One word may be a password, whatever is in it.
        return line.codePoints().anyMatch(letter -> letter == ' ' || Character.isIdeographic(letter))
                && (knownWorthOf(line) != Worth.NOTHING
                        || WEAK_COMPLAINT.matcher(line).find()
                        || (speaker.matches() && commandStart.contains(speaker.group(1))));
    }

    /** In the order of the output, without the source that a compiler quotes. */
    Stream<String> complaints(List<String> output) {
        return withoutSource(output).filter(this::isComplaint);
    }

    /** The most telling first, and each only once. */
    List<String> mostTelling(List<String> output) {
        List<String> lines = withoutSource(output)
                .filter(line -> !BANNER.matcher(line).matches()
                        || NAME_ALONE.matcher(line).matches())
                .toList();
        Map<Worth, List<String>> byWorth = lines.stream()
                .filter(this::isComplaint)
                .collect(Collectors.groupingBy(this::knownWorthOf, TreeMap::new, Collectors.toList()));
        if (!showsFiles && (lines.size() > FEW_LINES || byWorth.size() > 1)) {
            byWorth.remove(Worth.NOTHING);
        }
        Set<String> said = new HashSet<>();
        return byWorth.values().stream()
                .flatMap(List::stream)
                .filter(line -> said.add(essenceOf(line)))
                .limit(MOST_LINES)
                .toList();
    }

    /** A compiler quotes a line of the source above its caret, or after its number. */
    private static Stream<String> withoutSource(List<String> output) {
        return IntStream.range(0, output.size())
                .filter(at -> !CARET.matcher(output.get(Math.min(at + 1, output.size() - 1)))
                                .matches()
                        && !NUMBERED.matcher(output.get(at)).matches())
                .mapToObj(output::get);
    }

    /** Whether some step of a command prints a file or a secret. One that only filters another's output, after a pipe, does not. */
    public static boolean showsFiles(String command) {
        return STEPS.splitAsStream(Titles.cut(command, LONGEST_COMMAND))
                .anyMatch(step ->
                        SHOWS_A_FILE.matcher(Titles.cut(step, LONGEST_STEP)).lookingAt());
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
                        || STATEMENT.matcher(line).matches());
        boolean complains = !isCode && COMPLAINT.matcher(line).find();
        if (ROUTINE.matcher(line).find()) {
            return complains ? Worth.WARNS : Worth.NOTHING;
        }
        if (placed) {
            return complains || EXPECTATION.matcher(line).find() ? Worth.TELLS_WHERE : Worth.PLACES;
        }
        return complains ? Worth.TELLS : Worth.NOTHING;
    }
}
