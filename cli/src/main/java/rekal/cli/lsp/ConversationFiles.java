package rekal.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import rekal.capture.json.Json;
import rekal.capture.ledger.Ulid;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.cli.output.Text;
import rekal.engine.show.CitedTurns;

/** Writes conversations out for the editor to open, and deletes them at the end. They are plain text, so no preview runs anything in them. */
final class ConversationFiles {
    /** The command that opens one. */
    static final String OPEN = "rekal.openConversation";

    private final Workspace workspace;
    private final Set<Path> written = ConcurrentHashMap.newKeySet();

    ConversationFiles(Workspace workspace) {
        this.workspace = workspace;
    }

    static List<Object> arguments(Path root, String session, long turn) {
        return List.of(root.toUri().toString(), session, turn);
    }

    /** The file, with the line at which a turn starts. */
    Location write(Path root, String session, long turn) {
        Json conversation =
                workspace.ask(root, "", "show", "--json", "--", session).json();
        Json about = conversation.get("session");
        List<String> lines = new ArrayList<>(List.of(
                "# " + Text.oneLine(about.text("title")),
                "",
                Text.oneLine(String.join("  ", about.text("source"), about.text("author"), about.text("branch")))
                        .strip(),
                "To go on with it: rekal resume " + Ulid.shorten(conversation.text("session_id"))));
        int start = 0;
        for (Json each : conversation.get("turns").items()) {
            lines.add("");
            start = each.number("index") <= turn ? lines.size() : start;
            lines.add("## [" + each.number("index") + "] " + each.text("role") + timeOf(each)
                    + (each.get("abandoned").isTrue() ? "  (rewound)" : ""));
            lines.add("");
            Text.safe(CitedTurns.labelled(each.text("content"), each.get("cited").texts()))
                    .lines()
                    .forEach(lines::add);
        }
        // It lies in the store, so that 'forget' and 'clean' delete it too.
        Store store = Store.of(workspace.repositoryAt(root)).require();
        Path file = store.opened(Ulid.shorten(conversation.text("session_id")));
        SafeFiles.createFolder(store.opened());
        SafeFiles.replace(
                file, (String.join("\n", lines) + "\n").getBytes(UTF_8), PosixFilePermissions.fromString("r--------"));
        written.add(file);
        return new Location(file.toUri().toString(), new Range(new Position(start, 0), new Position(start, 0)));
    }

    private String timeOf(Json turn) {
        return turn.text("ts").isEmpty()
                ? ""
                : "  "
                        + LocalDateTime.ofInstant(Instant.parse(turn.text("ts")), workspace.zone())
                                .truncatedTo(ChronoUnit.MINUTES)
                                .toString()
                                .replace('T', ' ');
    }

    /** One that cannot be deleted now goes at the next {@code forget} or {@code clean}. */
    void deleteAll() {
        written.forEach(file -> file.toFile().delete());
    }
}
