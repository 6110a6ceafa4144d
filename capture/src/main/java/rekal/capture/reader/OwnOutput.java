package rekal.capture.reader;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rekal.capture.text.RecordTag;

/** Recognises rekal's own output where it was pasted or quoted. Indexed again, an old answer would be found in every session that recalled it. */
public final class OwnOutput {

    /** How a digest starts. */
    public static final String DIGEST = "Digest of ";

    /** How the line starts that has the one mark of a whole digest. */
    public static final String ALL_ITS_CODE = "All its code:";

    /** How the line starts that says who wrote a digest's notes. */
    public static final String A_MODEL_WROTE = "A model wrote ";

    /** How the prompt for a writer of notes starts. */
    public static final String NOTES_PROMPT = "rekal asks for notes.";

    /** How the words of a hook start, within their tag. */
    public static final String RECALLED = "rekal recalls";

    /** An agent may escape the tags, and put its own around them. */
    private static final Pattern RECALL = Pattern.compile("(?s)(?:<|&lt;)" + RecordTag.NAME + "(?:>|&gt;).{0,200}?"
            + RECALLED + ".{0,4000}?(?:<|&lt;)/" + RecordTag.NAME + "(?:>|&gt;)");

    private static final Pattern EMPTY_ELEMENT = Pattern.compile("<([\\w-]{1,40}+)>\\s*+</\\1>");

    private static final String FOLDER = "(?: -C (?:'.{1,1000}'|\\S++))?";
    private static final Pattern READ_ON = Pattern.compile("\\s+(?:rekal" + FOLDER
            + " show [0-9A-Z]{12} --turn \\d+(?: --full)?(?: +#.*)?|git" + FOLDER
            + " show [0-9a-f]{7}  # \\d{4}-.*)\\s*");
    private static final Pattern HEADING = Pattern.compile("\\s*\\d{4}-\\d\\d-\\d\\d  .*");
    private static final Pattern REASON = Pattern.compile(
            "\\s*(?:related, |later, )?(?:human|assistant|plan|summary|commit message|model's note|reworded note)"
                    + "(?:, of an earlier form)?(?:, before [0-9a-f]{7}|, then|, now)?: .*");

    /** What stands above a reason: its standing, and in a list of notes its id and kind. */
    private static final Pattern LEAD_IN = Pattern.compile(
            "\\s*(?:\\[(?:replaced (?:since|in [0-9a-f]{7}.*)|never landed|not in (?:this clone|HEAD)|in progress)]"
                    + "|[0-9a-f]{10}  (?:goal|cause|decision|rejected|rule|open)(?:  .*)?)\\s*");

    /** A commit in the history of some lines. The lines that it removed may follow. */
    private static final Pattern CHANGE = Pattern.compile(
            "\\s*[0-9a-f]{7}  \\d{4}-\\d\\d-\\d\\d  .{0,200} (?:added|changed|renamed|removed)(?:(?: [\\d,]+)? lines?)?:.*");

    private static final Pattern DIGEST_HEADING = Pattern.compile(
            "\\s*(?:## )?" + DIGEST + "(?:session [0-9A-Z]{12}|\\d+ sessions|\\d+ commit\\(s\\))(?::.*)?\\s*"
                    + "|\\s*### (?:Asked for|Decided by the agent|Goes against|Knowingly reverses|Loose ends)\\s*");

    private static final Pattern DIGEST_LINE = Pattern.compile(
            "\\s*(?:(?:### )?(?:Request|Goals|Causes found|Decisions and reasons|Rejected|Open ends|Said more than once|Rules|Pushback|Commits|Other commits|Other work|Sessions on \\S+|Session [0-9A-Z]{12})|(?:### |- )?(?:Branch \\S+|Commit [0-9a-f]{7})(?:(?::| [(\\[—]) ?.*)?|- (?:By bots|Left out): .*|"
                    + ALL_ITS_CODE
                    + ".*|\\*?" + A_MODEL_WROTE + "(?:these notes|the lines) .*"
                    + "|- .* \\((?:[A-Z]++\\d++|commit `[0-9a-f]{7}`|`[0-9A-Z]{12}` turn \\d++)(?:; [\\w ]++)?\\)"
                    + "|- .* \\((?:note, )?(?:[A-Z]++\\d++(?:, )?)?(?:commit `[0-9a-f]{7}`)?(?<!\\()\\)|\\*.*rekal show.*\\*"
                    + "|Files changed: .*|- \\[(?:[0-9A-Z]{12} )?\\d+[],].*|- \\[commit [0-9a-f]{7}] .*|- .* \\(commit `[0-9a-f]{7}`\\)|- .* turn \\d+(?: and \\d+ more)?\\)|)\\s*");
    private static final Pattern QUESTION =
            Pattern.compile("(?:^|[\\s/;&|(])rekal" + FOLDER + " (?:search|why|check|show|digest|resume)\\b");
    private static final int LONGEST_RESULT = 40;

    private OwnOutput() {}

    /** Whether a command asks rekal something. It would match the same question ever after. */
    public static boolean isQuestion(String command) {
        return command.contains("rekal ") && QUESTION.matcher(command).find() && !command.contains("git commit");
    }

    /** Without what rekal's hook said. */
    public static String withoutRecalled(String text) {
        return text.contains(RECALLED) && text.contains(RecordTag.NAME)
                ? EMPTY_ELEMENT
                        .matcher(RECALL.matcher(text).replaceAll(""))
                        .replaceAll("")
                        .strip()
                : text;
    }

    public static String without(String text) {
        if (!text.contains("rekal") && !text.contains("commit message: ") && !text.contains(DIGEST)) {
            return text;
        }
        List<String> kept = new ArrayList<>();
        boolean inDigest = false;
        boolean inChange = false;
        for (String line : Fields.without(text, RecordTag.NAME).lines().toList()) {
            inDigest = DIGEST_HEADING.matcher(line).matches()
                    || (inDigest && DIGEST_LINE.matcher(line).matches());
            inChange = CHANGE.matcher(line).matches() || (inChange && line.startsWith("  - "));
            int heading = READ_ON.matcher(line).matches() ? headingIn(kept) : -1;
            if (heading >= 0) {
                kept.subList(heading, kept.size()).clear();
            } else if (!inDigest && !inChange) {
                kept.add(line);
            }
        }
        return String.join("\n", kept);
    }

    /** A result is a heading, indented lines, and the command to read on. A reason starts with its speaker in place of a heading. */
    private static int headingIn(List<String> lines) {
        int at = lines.size() - 1;
        while (at > Math.max(0, lines.size() - LONGEST_RESULT)
                && lines.get(at).startsWith("  ")
                && !HEADING.matcher(lines.get(at)).matches()) {
            at--;
        }
        if (at >= 0 && HEADING.matcher(lines.get(at)).matches()) {
            return at;
        }
        int start = IntStream.range(Math.max(0, at), lines.size())
                .filter(line -> REASON.matcher(lines.get(line)).matches())
                .findFirst()
                .orElse(-1);
        while (start > 0 && LEAD_IN.matcher(lines.get(start - 1)).matches()) {
            start--;
        }
        return start;
    }
}
