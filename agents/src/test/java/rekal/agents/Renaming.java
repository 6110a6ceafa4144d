package rekal.agents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.Drift;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;
import rekal.capture.session.Event;
import rekal.testkit.Sandbox;

/**
 * Renames each kind of record, part and tool and each key of words in an agent's files, or each mark in a text, one at a time, and notes each loss that no drift tells of. It finds the
 * kinds in the files' bytes, so it owes nothing to the readers' tables.
 */
final class Renaming {
    /** A kind that is a name, a number or a key. */
    private static final Pattern KIND = Pattern.compile(
            "\"(?:type|subtype|kind|role|name|tool|toolName)\": ?(?:\"[\\w.-]+\"|\\d+[,}])|\"(?:\\$\\w+|[A-Z][a-z]\\w+)\": ?\\{");

    /** A key under which agents keep words, or the parts that hold them. */
    private static final Pattern KEY =
            Pattern.compile("\"(?:text|content|message|prompt|data|payload|parts|response)\": ?(?=[\"\\[{])");

    /** What starts a line of a text, and tells whose the line is or what it does. */
    private static final Pattern MARK = Pattern.compile("(?m)^(?:#+ aider chat started|#### |> Applied edit to |> |```|<{7} \\w+|={7}$"
            + "|>{7} \\w+|\\*{3} \\w+ \\w+|@@|\\+{3} |[a-z]+:$|\\[[\\w ]+](?: \\w+$)?| {2}\\w+:|</?user_query>)");

    private record Reading(List<String> content, List<String> alarms) {}

    final List<String> falseAlarms = new ArrayList<>();
    final List<String> silentLosses = new ArrayList<>();
    int samples;
    int renamings;
    int losses;

    /** The files are changed, and then put back. */
    void of(String sample, Agent agent, List<Path> files, Supplier<List<Findings.Found>> transcripts)
            throws IOException {
        Map<Path, String> originals = new HashMap<>();
        Set<String> kinds = new TreeSet<>();
        for (Path file : files) {
            originals.put(file, Files.readString(file, ISO_8859_1));
        }
        originals.forEach((file, text) -> (isText(file) ? Stream.of(MARK) : Stream.of(KIND, KEY))
                .flatMap(pattern -> pattern.matcher(text).results())
                .map(MatchResult::group)
                .forEach(kinds::add));
        Reading before = read(agent, transcripts.get());
        // In place of some kinds, a sample's publisher has put a remark, which is no name.
        before.alarms().stream()
                .filter(alarm -> !alarm.endsWith("=*"))
                .forEach(alarm -> falseAlarms.add(sample + ": " + alarm));
        samples++;
        for (String kind : kinds) {
            for (Map.Entry<Path, String> file : originals.entrySet()) {
                rename(file.getKey(), file.getValue(), kind);
            }
            Reading after = read(agent, transcripts.get());
            List<String> lost = new ArrayList<>(before.content());
            after.content().forEach(lost::remove);
            if (files.stream().allMatch(Renaming::isText)) {
                // A mark that is no longer known stays in the text around it.
                lost.removeIf(was -> after.content().stream().anyMatch(is -> hasLinesOf(was, is)));
            }
            renamings++;
            losses += lost.isEmpty() ? 0 : 1;
            if (!lost.isEmpty() && before.alarms().containsAll(after.alarms())) {
                silentLosses.add(sample + ": " + kind);
            }
        }
        for (Map.Entry<Path, String> file : originals.entrySet()) {
            Files.writeString(file.getKey(), file.getValue(), ISO_8859_1);
        }
    }

    private static boolean isText(Path file) {
        return file.toString().endsWith(".md") || file.toString().endsWith(".txt");
    }

    /** The first line of each is a role or a path. */
    private static boolean hasLinesOf(String was, String is) {
        return was.lines().findFirst().equals(is.lines().findFirst())
                && was.lines().allMatch(line -> is.contains(line.replaceFirst("^(?:```|@@)", "")));
    }

    /** A mark's last word gets longer. One with no word becomes other signs. */
    private static String renamedMark(String mark) {
        String longer = mark.replaceFirst("(?<=\\w)(?=\\W*$)", "next");
        return longer.equals(mark) ? mark.replaceAll("\\S", "~") : longer;
    }

    private static String renamed(String kind) {
        if (kind.strip().endsWith(":")) {
            return kind.replace("\":", "Next\":");
        }
        if (kind.endsWith("\"")) {
            return kind.replaceFirst("\"$", "_next\"");
        }
        return kind.endsWith("{") ? kind.replaceFirst("\":", "Next\":") : kind.replaceFirst("\\d", "9$0");
    }

    private static void rename(Path file, String original, String kind) throws IOException {
        if (isText(file)) {
            Files.writeString(file, original.replace("\n" + kind, "\n" + renamedMark(kind)), ISO_8859_1);
            return;
        }
        if (!original.startsWith("SQLite format 3")) {
            Files.writeString(file, original.replace(kind, renamed(kind)), ISO_8859_1);
            return;
        }
        Files.writeString(file, original, ISO_8859_1);
        List<Json> columns = Sqlite.read(
                file,
                database -> database.rows(
                        "SELECT m.name AS owner, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND c.name IN ('data', 'value')"));
        for (Json column : columns) {
            Sandbox.unchecked(() -> {
                try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file + "?synchronous=OFF");
                        PreparedStatement update = database.prepareStatement("UPDATE %s SET %s = replace(%2$s, ?, ?)"
                                .formatted(column.text("owner"), column.text("name")))) {
                    update.setString(1, kind);
                    update.setString(2, renamed(kind));
                    return update.executeUpdate();
                }
            });
        }
    }

    private static Reading read(Agent agent, List<Findings.Found> transcripts) throws IOException {
        Map<UUID, String> content = new HashMap<>();
        List<String> alarms = new ArrayList<>();
        for (Findings.Found transcript : transcripts) {
            Position end = agent.read(transcript, Position.START, event -> note(event, isText(transcript.path()), content));
            if (end.isUnknown()) {
                alarms.add("nothing is recognised");
            }
            end.drift().stream()
                    .filter(Drift::matters)
                    .forEach(drift -> alarms.add(drift.unknown().description()));
        }
        return new Reading(List.copyOf(content.values()), alarms);
    }

    private static void note(Event event, boolean withRole, Map<UUID, String> content) {
        if (event instanceof Event.Turn turn) {
            content.put(turn.key(), (withRole ? turn.role().label() : "") + "\n" + turn.text());
        } else if (event instanceof Event.ToolCall call && call.use().edit()) {
            content.put(
                    call.key(), call.use().path() + "\n" + call.use().written().text());
        }
    }

    @Override
    public String toString() {
        return "%d samples, %d renamings, %d losses".formatted(samples, renamings, losses);
    }
}
