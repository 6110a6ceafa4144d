package rekal.agents.events;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.session.Event;
import rekal.capture.session.Outcome;

/**
 * Tells which commits a shell command made. It remembers the commands that await their result, because only a command's
 * output can announce a commit, and a quiet commit is known by its command alone.
 */
public final class ShellCalls {
    private static final int MAX_OPEN = 64;
    private static final int MAX_SUBJECT = 1000;
    private static final Pattern ANNOUNCEMENT =
            Pattern.compile("\\[(?:detached HEAD|\\S{1,250}+)(?: \\([^)]{1,40}+\\))? ([0-9a-f]{7,64}+)] (.*)");
    private static final Pattern COMMITS =
            Pattern.compile("\\bgit(?: +-[cC] +\\S{1,300}+| +--\\S{1,300}+){0,8} +commit(?![\\w-])");
    private static final Pattern MESSAGE = Pattern.compile("(?: -[a-zA-Z]{0,6}m| --message)[ =]?|<<");

    /** By call: null for a command that does not say "git commit", else the subjects it gives. */
    private final Map<String, @Nullable List<String>> open = new LinkedHashMap<>();

    public ShellCalls(Json state) {
        state.fields().forEach((call, subjects) -> open.put(call, subjects.isPresent() ? subjects.texts() : null));
    }

    public Object state() {
        return open;
    }

    public void started(long call, String command) {
        open.put(
                Long.toHexString(call),
                command.contains("commit") && !command.contains("--dry-run") ? subjects(command) : null);
        if (open.size() > MAX_OPEN) {
            open.remove(open.keySet().iterator().next());
        }
    }

    /** The commits of a call that has ended. The output is read only for a shell command. */
    public List<Event.Commit> ended(long call, Outcome outcome, Supplier<String> output) {
        String id = Long.toHexString(call);
        if (!open.containsKey(id)) {
            return List.of();
        }
        List<String> subjects = open.remove(id);
        String printed = output.get();
        // A command such as "make release" commits too; then git's count of the files must be there as well.
        List<Event.Commit> commits = subjects != null || printed.contains(" changed") ? announced(printed) : List.of();
        if (commits.isEmpty() && subjects != null && outcome == Outcome.OK && !printed.contains("nothing to commit")) {
            return subjects.stream()
                    .map(subject -> new Event.Commit(null, subject))
                    .toList();
        }
        return commits;
    }

    /** The commits of a command that is recorded together with its output. */
    public static List<Event.Commit> commitsOf(String command, Outcome outcome, String output) {
        ShellCalls calls = new ShellCalls(Json.ABSENT);
        calls.started(0, command);
        return calls.ended(0, outcome, () -> output);
    }

    private static List<Event.Commit> announced(String output) {
        List<Event.Commit> commits = new ArrayList<>();
        output.lines().filter(line -> line.startsWith("[")).forEach(line -> {
            Matcher match = ANNOUNCEMENT.matcher(line);
            if (match.matches()) {
                commits.add(new Event.Commit(match.group(1), match.group(2).strip()));
            }
        });
        return commits;
    }

    private static @Nullable List<String> subjects(String command) {
        List<String> subjects = null;
        for (Matcher commit = COMMITS.matcher(command); commit.find(); ) {
            subjects = subjects == null ? new ArrayList<>() : subjects;
            String subject =
                    subject(command.substring(commit.end(), Math.min(command.length(), commit.end() + MAX_SUBJECT)));
            if (!subject.isEmpty()) {
                subjects.add(subject);
            }
        }
        return subjects;
    }

    private static String subject(String arguments) {
        List<String> lines = arguments.lines().toList();
        Matcher flag = MESSAGE.matcher(lines.isEmpty() ? "" : lines.getFirst());
        if (!flag.find() || arguments.substring(0, flag.start()).contains("&&")) {
            return "";
        }
        String rest = lines.getFirst().substring(flag.end()).strip();
        if (flag.group().equals("<<") || (rest.contains("$(cat") && rest.contains("<<"))) {
            return lines.stream()
                    .skip(1)
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .findFirst()
                    .orElse("");
        }
        if (rest.startsWith("\"") || rest.startsWith("'")) {
            int end = 1;
            while (end < rest.length() && (rest.charAt(end) != rest.charAt(0) || rest.charAt(end - 1) == '\\')) {
                end++;
            }
            return rest.substring(1, end).replace("\\\"", "\"").strip();
        }
        return rest.split("[\\s;&|]", 2)[0];
    }
}
