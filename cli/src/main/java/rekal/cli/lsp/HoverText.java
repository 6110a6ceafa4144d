package rekal.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ulid;
import rekal.capture.text.Markdown;
import rekal.cli.output.Text;
import rekal.search.why.Reason;

/**
 * The JSON of {@code why} as a hover.
 *
 * @param links whether the editor follows links to the server's commands
 */
record HoverText(Path root, ZoneId zone, boolean markdown, boolean links) {
    private static final int LONGEST_TITLE = 70;

    /** Empty if there is nothing to say. A commit's subject alone is left out, since git tells that already. */
    Optional<String> of(Workspace.Answer answer) {
        Json why = answer.json();
        List<String> parts = new ArrayList<>();
        for (Json reason : why.get("reasons").items()) {
            if (!reason.text("source").equals("commit") || !reason.text("text").equals(why.text("subject"))) {
                parts.add(warning(reason) + quoted(reason.text("text")) + "\n" + origin(reason));
            }
        }
        String unexplained = parts.isEmpty() ? "no reason found" : "";
        for (Json source : why.get("sessions").items().stream().limit(1).toList()) {
            Json edit = source.get("edit");
            parts.add(joined(
                    "Written in "
                            + plain("“"
                                    + Text.cut(
                                            Text.oneLine(source.get("session").text("title")), LONGEST_TITLE) + "”"),
                    day(edit.text("ts")),
                    code(Text.shortHash(why.text("commit"))),
                    unexplained,
                    readOn(edit.text("session_id"), edit.number("turn"))));
        }
        answer.notes().forEach(note -> parts.add(plain("rekal: " + note)));
        String separator = markdown ? "\n\n---\n\n" : "\n\n";
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(separator, parts));
    }

    /** It stands above the quote, so that nobody takes a dead design for today's. */
    private String warning(Json reason) {
        String note = reason.text("standing_note");
        if (note.isEmpty()) {
            return "";
        }
        return markdown ? "**" + plain(note) + "**\n\n" : plain(note) + "\n";
    }

    private String origin(Json reason) {
        boolean ofACommit = !reason.get("session_id").isText();
        String speaker = speakerOf(reason);
        String label = switch (reason.text("source")) {
            case "discussed" -> speaker + ", in a session that names this code but did not write it";
            case "later" -> speaker + ", later";
            default -> reason.get("earlier").isTrue() ? speaker + ", of an earlier form" : speaker;
        };
        return joined(
                plain(label),
                ofACommit || speaker.equals("human") ? address(reason.text("author")) : "",
                day(reason.text("ts")),
                ofACommit
                        ? code("git show " + Text.shortHash(reason.text("commit")))
                        : readOn(reason.text("session_id"), reason.number("turn")));
    }

    private static String speakerOf(Json reason) {
        return switch (reason.text("source")) {
            case "commit" -> "commit message";
            case "note" -> Reason.Note.labelOf(reason.get("reworded").isTrue());
            default -> reason.text("role");
        };
    }

    private String readOn(String session, long turn) {
        if (!markdown || !links) {
            return code("rekal show " + Ulid.shorten(session) + " --turn " + turn);
        }
        String arguments = JsonText.write(ConversationFiles.arguments(root, session, turn));
        return "[Open the conversation](command:" + ConversationFiles.OPEN + "?"
                + URLEncoder.encode(arguments, UTF_8).replace("+", "%20").replace("*", "%2A") + ")";
    }

    private String day(String time) {
        return time.isEmpty()
                ? ""
                : LocalDate.ofInstant(Instant.parse(time), zone).toString();
    }

    private String quoted(String text) {
        return markdown ? Markdown.quotation(text) : Text.safe(text);
    }

    private String plain(String text) {
        return markdown ? Markdown.inline(text) : Text.oneLine(text);
    }

    /** Escapes the "@", or an editor would make a link of the address. */
    private String address(String author) {
        return markdown ? plain(author).replace("@", "&#64;") : plain(author);
    }

    private String code(String text) {
        return markdown && !text.isEmpty() ? "`" + text + "`" : text;
    }

    private static String joined(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(" · "));
    }
}
