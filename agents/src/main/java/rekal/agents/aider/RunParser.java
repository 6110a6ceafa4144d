package rekal.agents.aider;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.SessionTracker;
import rekal.capture.reader.Fields;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** One run of Aider: what was typed, what the model answered, and Aider's own notices. */
final class RunParser {
    static final String APPLIED = "Applied edit to ";

    private static final String TYPED = "#### ";
    private static final String END = "  ";
    private static final Pattern MODEL = Pattern.compile("(?:Models?|Main model): (\\S+?),?(?: .*)?");
    private static final Pattern COMMIT = Pattern.compile("Commit (\\p{XDigit}{7,40}) (.*)");
    private static final Pattern UNDO = Pattern.compile("Removed: (\\p{XDigit}{7,40})\\b.*");
    private static final Pattern COUNT = Pattern.compile(
            "(?<![\\d.,])(\\d[\\d,]{0,12}(?:\\.\\d{1,3})?)([kM]?) (sent|received|cache hit|cache write)");
    private static final Pattern WORDED_COMMAND =
            Pattern.compile("(?s)/(?:ask|code|architect|context|help|commit|git|test) .*");

    /** The ids of the turns from one prompt to the next, and the commits of its edits that have not been undone. */
    private static final class Exchange {
        final List<String> turns = new ArrayList<>();
        final Set<String> commits = new HashSet<>();
        boolean edited;
    }

    private final SessionTracker tracker;
    private final RunOutline outline;
    private final List<Exchange> exchanges = new ArrayList<>(List.of(new Exchange()));
    private final List<String> typed = new ArrayList<>();
    private final List<String> answered = new ArrayList<>();
    private ReplyParser reply = ReplyParser.of(List.of());
    private @Nullable String model;
    private int number;
    private boolean marked;

    /** Whether the last notice goes on: of one with line breaks, only the first line is quoted, and only the last has the two spaces. */
    private boolean noticeGoesOn;

    RunParser(SessionTracker tracker, RunOutline outline) {
        this.tracker = tracker;
        this.outline = outline;
    }

    void read(String text) {
        // Two spaces tell Aider's lines from the model's own headings and quotes, unless an editor has trimmed them.
        marked = text.lines().anyMatch(line -> line.endsWith(END) && (line.startsWith(TYPED) || line.startsWith("> ")));
        boolean fenced = false;
        for (String line : text.lines().toList()) {
            boolean own = marked ? line.endsWith(END) || (answered.isEmpty() && line.startsWith(">")) : !fenced;
            if (own && (line + " ").startsWith(TYPED)) {
                endAnswer();
                typed.add(line.substring(TYPED.length() - 1).strip());
            } else if (own && (line + " ").startsWith("> ")) {
                endPrompt();
                endAnswer();
                notice(line.substring(1).strip());
                noticeGoesOn = !line.endsWith(END);
            } else if (!line.isBlank() || !answered.isEmpty()) {
                endPrompt();
                answered.add(line);
                fenced ^= line.startsWith("```");
            } else {
                endPrompt();
            }
        }
        endPrompt();
        endAnswer();
    }

    private String nextId() {
        return Integer.toString(number++);
    }

    private void endPrompt() {
        String text = String.join("\n", typed).replaceFirst("^/run ", "!");
        if (!typed.isEmpty()) {
            boolean setting = text.matches("(?s)/[a-z-]+(?:\\s.*)?")
                    && !WORDED_COMMAND.matcher(text).matches();
            exchanges.add(new Exchange());
            outline.prompt();
            noticeGoesOn = false;
            turn(Role.HUMAN, setting || text.equals("<blank>") ? "" : text);
            typed.clear();
        }
    }

    private void endAnswer() {
        if (answered.isEmpty()) {
            return;
        }
        // Aider trims an answer, so none ends with the two spaces.
        boolean endsAsOwn = marked
                && answered.reversed().stream()
                        .filter(line -> !line.isBlank())
                        .limit(1)
                        .anyMatch(line -> line.endsWith(END));
        if (endsAsOwn && noticeGoesOn) {
            // It keeps its number, since the ids of later turns are counted from it.
            turn(Role.ASSISTANT, "");
        } else {
            reply = ReplyParser.of(answered);
            turn(Role.ASSISTANT, reply.prose());
            outline.answer(reply.edits().keySet());
            if (endsAsOwn) {
                outline.unmarked(String.join("\n", answered));
            }
        }
        answered.clear();
    }

    private void turn(Role role, String text) {
        String id = nextId();
        exchanges.getLast().turns.add(id);
        tracker.turn(id, role, text);
    }

    /** {@code /undo} removes one commit. An exchange is taken back with the last of its commits. */
    private void undo(String commit) {
        for (Exchange exchange : exchanges) {
            if (exchange.commits.remove(commit) && exchange.commits.isEmpty()) {
                tracker.undone(exchange.turns);
            }
        }
    }

    private void notice(String line) {
        Matcher undo = UNDO.matcher(line);
        Matcher named = MODEL.matcher(line);
        Matcher commit = COMMIT.matcher(line);
        outline.notice(line);
        if (named.matches()) {
            model = named.group(1);
        } else if (undo.matches()) {
            undo(undo.group(1));
        } else if (line.startsWith(APPLIED)) {
            exchanges.getLast().edited = true;
            String path = line.substring(APPLIED.length());
            String id = nextId();
            Optional<Written> written = reply.writtenTo(path);
            outline.applied(line, written.isPresent());
            tracker.call(
                    id,
                    List.of(ToolUse.editing(
                            "edit", Fields.path(path, tracker.folder()), written.orElse(Written.NOTHING))));
            tracker.result(id, Outcome.OK, "");
        } else if (commit.matches()) {
            // Before it edits a file, Aider commits the person's own changes to it.
            if (exchanges.getLast().edited) {
                exchanges.getLast().commits.add(commit.group(1));
            }
            String id = nextId();
            tracker.call(id, List.of(ToolUse.plain("commit", null, "git commit")));
            tracker.result(id, Outcome.OK, "[HEAD " + commit.group(1) + "] " + commit.group(2));
        } else if (line.startsWith("Running ")) {
            tracker.call(nextId(), List.of(ToolUse.plain("shell", null, line.substring("Running ".length()))));
        } else if (line.startsWith("Tokens: ")) {
            Map<String, Long> counts = new HashMap<>();
            COUNT.matcher(line)
                    .results()
                    .forEach(count -> counts.put(
                            count.group(3),
                            Math.round(Double.parseDouble(count.group(1).replace(",", ""))
                                    * Math.pow(
                                            1000,
                                            "kM".indexOf(count.group(2))
                                                    + count.group(2).length()))));
            long cached = counts.getOrDefault("cache hit", 0L);
            long written = counts.getOrDefault("cache write", 0L);
            tracker.usage(
                    nextId(),
                    model,
                    counts.getOrDefault("sent", 0L) - cached - written,
                    counts.getOrDefault("received", 0L),
                    cached,
                    written);
        }
    }
}
