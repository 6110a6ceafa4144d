package rekal.agents.opencode;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.WholeRecords;

/** The conversation tables of OpenCode's database, as {@link OpenCodeParser}'s records. Other tables hold credentials. */
record SessionTables(Sqlite database) {
    private static final List<String> SESSIONS = List.of("session", "session_v2");

    boolean exist() throws IOException {
        return database.has("part") || database.has("session_message");
    }

    List<Findings.Found> sessions(Path file, Predicate<String> launchedIn) throws IOException {
        if (!exist()) {
            throw new IOException("it has none of the tables that rekal knows; OpenCode's format may have changed");
        }
        if (present(SESSIONS).isEmpty()) {
            throw Sqlite.changedFormat("table of sessions");
        }
        Map<String, Json> sessions = new LinkedHashMap<>();
        for (String table : present(SESSIONS)) {
            // Named, so that a column which is gone is an error.
            database.forEach("SELECT id, directory, * FROM " + table, row -> sessions.put(row.text("id"), row));
        }
        // Rows change in place, and the session's own row need not.
        String size = present(List.of("message", "part", "session_message")).stream()
                .map(table -> "(SELECT total(octet_length(data)) FROM " + table + " WHERE session_id = ?1)")
                .collect(Collectors.joining(" + ", "SELECT ", " AS size"));
        List<Findings.Found> found = new ArrayList<>();
        for (Json session : sessions.values()) {
            if (launchedIn.test(session.text("directory"))) {
                found.add(Sqlite.session(
                                file,
                                session.text("id"),
                                session.text("directory"),
                                session.get("time_created"),
                                database.row(size, session.text("id")).number("size")
                                        + session.text("title").length(),
                                session.get("time_updated"))
                        .alsoChangedBy(session.text("revert")));
            }
        }
        return found;
    }

    private List<String> present(List<String> tables) throws IOException {
        List<String> present = new ArrayList<>();
        for (String table : tables) {
            if (database.has(table)) {
                present.add(table);
            }
        }
        return present;
    }

    boolean has(String id) throws IOException {
        for (String table : present(SESSIONS)) {
            if (database.row("SELECT 1 FROM " + table + " WHERE id = ?", id).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private static Json withId(Json part, Json id) {
        Map<String, Json> fields = part.fields();
        fields.put(OpenCodeParser.PART_ID, id);
        return part.isObject() ? new Json(fields) : part;
    }

    void read(String id, WholeRecords records) throws IOException {
        for (String table : present(SESSIONS).reversed()) {
            Json row = database.row("SELECT * FROM " + table + " WHERE id = ?", id);
            if (row.isPresent()) {
                records.accept(OpenCodeParser.session(new Json(Json.object(
                        "id",
                        id,
                        "parentID",
                        row.textOrNull("parent_id"),
                        "directory",
                        row.text("directory"),
                        "title",
                        row.text("title"),
                        "version",
                        row.text("version"),
                        "permission",
                        JsonText.parse(row.text("permission")).value(),
                        "revert",
                        JsonText.parse(row.text("revert")).value(),
                        "time",
                        Json.object("created", row.number("time_created"))))));
                break;
            }
        }
        for (Json message : database.has("part")
                ? database.rows(
                        "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id", id)
                : List.<Json>of()) {
            List<Json> parts =
                    database
                            .rows("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", message.text("id"))
                            .stream()
                            .map(part -> withId(records.parsed(part.text("data")), part.get("id")))
                            .toList();
            records.accept(OpenCodeParser.message(
                    message.text("id"), records.parsed(message.text("data")), parts, message.get("time_created"), ""));
        }
        if (database.has("session_message")) {
            database.forEach(
                    "SELECT * FROM session_message WHERE session_id = ? ORDER BY seq",
                    row -> {
                        Json data = records.parsed(row.text("data"));
                        List<Json> parts = data.get("content").isPresent()
                                ? data.get("content").items()
                                : List.of(new Json(
                                        Json.object("type", "text", "text", data.textOrNull("text", "summary"))));
                        records.accept(OpenCodeParser.message(
                                requireNonNullElse(row.textOrNull("id"), "seq " + row.number("seq")),
                                data,
                                parts,
                                row.get("time_created"),
                                row.text("type")));
                    },
                    id);
        }
    }
}
