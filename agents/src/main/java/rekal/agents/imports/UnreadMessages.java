package rekal.agents.imports;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.Fields;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Titles;

/** Names the records of an agent's transcript that are shaped like a message, but that its reader left out for their type or role. */
final class UnreadMessages {
    private static final List<String> BODIES = List.of("message", "payload", "data");
    private static final List<String> LABELS = List.of("type", "kind", "role");
    private static final String BODY_FIELDS = "type kind role source content.text content.kind content.data";
    private static final Projection FIELDS =
            Projection.of(Stream.of("", "message.", "payload.", "data.", "messages.", "history.message.")
                    .map(holder -> BODY_FIELDS.replaceAll("(?<=^| )", holder))
                    .collect(Collectors.joining(" ")));

    /** The labels that the readers know, in the letter case that they need. They leave such a message out only on purpose. */
    private static final Set<String> SPOKEN = Set.of(
            "user",
            "assistant",
            "gemini",
            "message",
            "response_item",
            "user.message",
            "assistant.message",
            "USER_INPUT",
            "PLANNER_RESPONSE",
            "Prompt",
            "AssistantMessage");

    /** The labels of what nobody said: instructions, notices, thoughts and tools' output. */
    private static final Pattern UNSPOKEN =
            Pattern.compile("(?i)system|developer|info|warning|error|tool|function|reasoning"
                    + "|thinking|queue|custom|skill|hook|session|compact|event_msg|agent_message");

    private final Map<String, Integer> unread = new TreeMap<>();

    void warn(ImportFile input) throws IOException {
        if (input.content().head().isEmpty()) {
            return;
        }
        input.feed(RecordParser.passingOn(FIELDS, record -> {
            check(record);
            record.get("messages").items().forEach(this::check);
            record.get("history").items().forEach(this::check);
        }));
        unread.forEach((label, count) -> input.losses()
                .warn("left out " + count + " record(s) of the type '" + label + "', which rekal does not know"));
    }

    private void check(Json record) {
        List<Json> holders = Stream.concat(Stream.of(record), BODIES.stream().map(record::get))
                .toList();
        List<String> labels = holders.stream()
                .flatMap(holder -> LABELS.stream().map(holder::text))
                .filter(label -> !label.isEmpty())
                .toList();
        // Where a step names its source, its type is the name of a tool, unless the person is the source.
        boolean isStep = Set.of("MODEL", "SYSTEM").contains(record.text("source"));
        if (isStep || labels.stream().anyMatch(UNSPOKEN.asPredicate())) {
            return;
        }
        String text = holders.stream()
                .map(holder -> textOf(holder.get("content")))
                .collect(Collectors.joining())
                .strip();
        if (!text.isEmpty()) {
            labels.stream()
                    .filter(label -> !SPOKEN.contains(label))
                    .findFirst()
                    .ifPresent(label -> unread.merge(Titles.cut(label, 40), 1, Integer::sum));
        }
    }

    private static String textOf(Json content) {
        return Fields.content(content)
                + content.items().stream()
                        .filter(block -> block.text("kind").equals("text"))
                        .map(block -> block.text("data"))
                        .collect(Collectors.joining());
    }
}
