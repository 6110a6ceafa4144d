package rekal.agents.cursor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.WholeRecords;

/** The conversations in the editor's database. Its other keys hold login tokens, so each query names the keys that it wants. */
record Composers(Sqlite database) {
    private static final String HEADERS = "composerHeaders";
    private static final String BUBBLES =
            " FROM cursorDiskKV WHERE key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';'";

    List<Findings.Found> inWorkspaces(Path file, Collection<Path> workTrees) throws IOException {
        List<Findings.Found> found = new ArrayList<>();
        List<Json> headers = headers();
        Map<String, String> folders = new HashMap<>();
        if (!(database.has("ItemTable") || database.has(HEADERS))
                || (!headers.isEmpty() && !database.has("cursorDiskKV"))) {
            throw Sqlite.changedFormat("table ItemTable or cursorDiskKV");
        }
        for (Json header : headers) {
            String id = header.text("composerId");
            String folder = BubbleParser.workspaceOf(header);
            if (folder.isEmpty()) {
                folder = folders.computeIfAbsent(header.text("workspaceId"), workspace -> folderOf(workspace, file));
            }
            if (Folders.mayConcern(folder, workTrees)) {
                long size = database.row(
                                "SELECT total(octet_length(value)) + (SELECT total(octet_length(value)) FROM cursorDiskKV"
                                        + " WHERE key = 'composerData:' || ?1) AS size" + BUBBLES,
                                id)
                        .number("size");
                found.add(Sqlite.session(file, id, folder, header.get("createdAt"), size, header.get("lastUpdatedAt")));
            }
        }
        return found;
    }

    private static String folderOf(String workspace, Path database) {
        return workspace.matches("[\\w-]+")
                ? Folders.ofWorkspace(
                        database.resolve("../../workspaceStorage").normalize().resolve(workspace))
                : "";
    }

    /** Since 3.12 they are rows of a table. The older list may stay beside it, with chats that the table lacks. */
    private List<Json> headers() throws IOException {
        Map<String, Json> headers = new LinkedHashMap<>();
        listedHeaders().forEach(header -> headers.put(header.text("composerId"), header));
        for (Json row : database.has(HEADERS) ? database.rows("SELECT * FROM " + HEADERS) : List.<Json>of()) {
            String id = row.text("composerId");
            Map<String, Json> header = headers.getOrDefault(id, Json.ABSENT).fields();
            header.putAll(JsonText.parse(row.text("value")).fields());
            row.fields()
                    .forEach((column, value) -> header.compute(column, (_, old) -> value.isPresent() ? value : old));
            // A subagent is read with its parent.
            if (row.number("isSubagent") == 0) {
                headers.put(id, new Json(header));
            }
        }
        return List.copyOf(headers.values());
    }

    private List<Json> listedHeaders() throws IOException {
        return !database.has("ItemTable")
                ? List.of()
                : JsonText.parse(database.row("SELECT value FROM ItemTable WHERE key = 'composer.composerHeaders'")
                                .text("value"))
                        .get("allComposers")
                        .items();
    }

    /** The id of every conversation, those with a header first, so that a subagent is met under its parent. */
    List<String> all() throws IOException {
        return !database.has("cursorDiskKV")
                ? List.of()
                : Stream.concat(
                                headers().stream().map(header -> header.text("composerId")),
                                database
                                        .rows(
                                                "SELECT DISTINCT substr(key, 10, instr(substr(key, 10), ':') - 1) AS id FROM cursorDiskKV WHERE key > 'bubbleId:' AND key < 'bubbleId;'")
                                        .stream()
                                        .map(row -> row.text("id")))
                        .distinct()
                        .toList();
    }

    Position read(String id, Findings.Found found, EventSink sink) throws IOException {
        BubbleParser parser = new BubbleParser(id, found.folder(), sink);
        WholeRecords records = new WholeRecords(parser);
        Json data = value("composerData:" + id);
        records.accept(composer(id, null, data));
        for (String subagent : data.get("subagentComposerIds").texts()) {
            records.accept(composer(subagent, id, value("composerData:" + subagent)));
        }
        parser.tellPath();
        return records.position();
    }

    private Json composer(String id, @Nullable String parent, Json data) throws IOException {
        Map<String, Json> byId = new LinkedHashMap<>();
        database.forEach(
                "SELECT substr(key, length(?1) + 11) AS id, value" + BUBBLES,
                row -> byId.put(row.text("id"), BubbleParser.trimmed(row.text("value"))),
                id);
        List<Json> bubbles = data.get("fullConversationHeadersOnly").isPresent()
                ? data.get("fullConversationHeadersOnly").items().stream()
                        .map(header -> byId.getOrDefault(header.text("bubbleId"), Json.ABSENT))
                        .toList()
                : byId.values().stream()
                        .sorted(Comparator.comparing(bubble -> bubble.text("createdAt")))
                        .toList();
        Map<String, String> contents = new LinkedHashMap<>();
        for (String key : bubbles.stream()
                .flatMap(bubble -> BubbleParser.contentsOf(bubble).stream())
                .toList()) {
            contents.put(key, text(BubbleParser.CONTENT + key));
        }
        return new Json(Json.object(
                "id",
                id,
                "parent",
                parent,
                "data",
                data.value(),
                "bubbles",
                bubbles.stream().map(Json::value).toList(),
                "content_blobs",
                contents));
    }

    private Json value(String key) throws IOException {
        return JsonText.parse(text(key));
    }

    private String text(String key) throws IOException {
        return database.row("SELECT value FROM cursorDiskKV WHERE key = ?", key).text("value");
    }
}
