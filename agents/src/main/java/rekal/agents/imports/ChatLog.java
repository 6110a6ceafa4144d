package rekal.agents.imports;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.ImportFile;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;

/** A text or Markdown log, in which a label such as {@code User:} or a heading such as {@code ## Assistant} starts each turn. */
final class ChatLog {
    private static final Pattern LABEL = Pattern.compile(
            "(?:\\[(?<before>[^]]{4,40})][ \\t]*)?(?<marks>[^\\p{L}\\p{N}\"'`]{0,12})(?<name>\\p{Alpha}{2,9}(?: \\p{Alpha}{2,9})??)(?i: said)?[*_]{0,3}"
                    + "(?:\\h?[(\\[](?<after>[^)\\]]{1,60})[)\\]])?[*_]{0,3}\\h*(?:(?<colon>[:：])[*_]{0,3}(?<text>.*))?",
            Pattern.DOTALL);

    /** A line that may start a turn. A role of null is the system's. */
    private record Label(
            int line,
            String name,
            boolean lowerCase,
            @Nullable Role role,
            String style,
            String text,
            String time) {}

    private ChatLog() {}

    /** Returns false if no line starts a turn. */
    static boolean read(ImportFile input, EventSink sink) throws IOException {
        // A terminal leaves colour codes in a log, and a web page spaces that do not break.
        List<String> lines = input.content()
                .text()
                .replaceAll("\\e\\[[\\d;]{0,32}m", "")
                .replace('\u00A0', ' ')
                .lines()
                .toList();
        List<Label> outsideCode =
                labels(lines, lines.stream().filter(ChatLog::isFence).count() % 2 == 0);
        List<Label> labels = consistent(outsideCode.isEmpty() ? labels(lines, false) : outsideCode);
        List<Message> messages = new ArrayList<>();
        for (int at = 0; at < labels.size(); at++) {
            Label label = labels.get(at);
            String text = (label.text() + "\n"
                            + String.join(
                                    "\n",
                                    lines.subList(
                                            label.line() + 1,
                                            at + 1 < labels.size()
                                                    ? labels.get(at + 1).line()
                                                    : lines.size())))
                    .strip()
                    .replaceFirst("\n[-=*_]{3,80}$", "")
                    .strip();
            if (label.role() != null && !text.isEmpty()) {
                // Brackets may also hold a model's name.
                Json time = new Json(label.time());
                messages.add(new Message(
                        label.role(),
                        text,
                        label.time().matches(".*\\d[:/.-]\\d\\d.*|.*\\b\\d{4}\\b.*")
                                ? input.losses().time(time)
                                : Fields.time(time),
                        0));
            }
        }
        if (!messages.isEmpty()) {
            warnOfLeftOut(lines, labels, input);
            String title = lines.stream()
                    .limit(labels.getFirst().line())
                    .filter(line -> line.codePoints().anyMatch(Character::isLetter))
                    .findFirst()
                    .orElse("");
            Message.tell(
                    messages,
                    title.replaceFirst("(?i)^[#\\s]*(?:title:)?", ""),
                    null,
                    Message.trackerOf(messages, "", input, sink));
        }
        return !messages.isEmpty();
    }

    /** Of what stands above the first turn only a title is kept. A log with one voice has a speaker whose name is not known. */
    private static void warnOfLeftOut(List<String> lines, List<Label> labels, ImportFile input) {
        List<String> above = lines.subList(0, labels.getFirst().line()).stream()
                .filter(line -> line.codePoints().anyMatch(Character::isLetter))
                .toList();
        Set<Role> roles =
                labels.stream().map(Label::role).filter(Objects::nonNull).collect(Collectors.toSet());
        Optional<String> stranger = lines.stream()
                .map(line -> LABEL.matcher(line.strip()))
                .filter(label -> label.matches()
                        && label.group("colon") != null
                        && Message.roleOf(label.group("name")).isEmpty()
                        && !Message.isNoSpeaker(label.group("name")))
                .map(label -> label.group("name"))
                .findFirst();
        if (roles.size() < 2 && stranger.isPresent()) {
            input.losses()
                    .warn(
                            "'" + stranger.get()
                                    + ":' is not known to start a turn, so what follows it was left out or joined to the turn above. 'User:' and 'Assistant:' are known");
        } else if (above.size() > 1) {
            input.losses()
                    .warn("left out " + (above.size() - 1) + " line(s) between its title and its first turn, from '"
                            + Titles.shorten(above.get(1)) + "' on");
        }
    }

    private static boolean isFence(String line) {
        return line.stripLeading().startsWith("```");
    }

    private static List<Label> labels(List<String> lines, boolean skipCode) {
        List<Label> labels = new ArrayList<>();
        boolean fenced = false;
        for (int at = 0; at < lines.size(); at++) {
            fenced ^= skipCode && isFence(lines.get(at));
            Matcher label = LABEL.matcher(lines.get(at).strip());
            if (!fenced
                    && label.matches()
                    && (label.group("colon") != null || label.group("marks").matches(".*[#*_\\[].*"))) {
                String name = label.group("name").toLowerCase(Locale.ROOT);
                Optional<Role> role = Message.roleOf(name);
                if (role.isPresent() || name.equals("system")) {
                    labels.add(new Label(
                            at,
                            name,
                            name.equals(label.group("name")),
                            role.orElse(null),
                            styleOf(lines.get(at), label.group("marks")),
                            requireNonNullElse(label.group("text"), ""),
                            requireNonNullElse(label.group("before"), requireNonNullElse(label.group("after"), ""))));
                }
            }
        }
        return labels;
    }

    /** Whether a label is indented, a heading, a quotation or an item of a list. */
    private static String styleOf(String line, String marks) {
        return (line.startsWith(" ") || line.startsWith("\t")) + " " + marks.contains("#") + " "
                + marks.matches("[-*+>] .*");
    }

    /** A log has one style and one name for each speaker. Any other label, such as "Model: x" in an answer, is text. */
    private static List<Label> consistent(List<Label> labels) {
        Optional<Label> first = labels.stream()
                .filter(label -> label.role() == Role.HUMAN)
                .findFirst()
                .or(() -> labels.stream().findFirst());
        List<Label> styled = labels.stream()
                .filter(label -> label.style().equals(first.orElseThrow().style()))
                .toList();
        Set<String> names = new HashSet<>();
        for (Role role : List.of(Role.HUMAN, Role.ASSISTANT)) {
            List<String> used = styled.stream()
                    .filter(label -> label.role() == role)
                    .map(Label::name)
                    .toList();
            used.stream()
                    .distinct()
                    .max(Comparator.<String, Boolean>comparing(Set.of("user", "assistant")::contains)
                            .thenComparingInt(name -> Collections.frequency(used, name)))
                    .ifPresent(names::add);
        }

        List<Label> kept = new ArrayList<>();
        for (Label label : styled) {
            // "user: postgres" in what a "User:" pasted.
            boolean pasted = !kept.isEmpty()
                    && kept.getLast().role() == label.role()
                    && label.lowerCase()
                    && !kept.getLast().lowerCase();
            if (label.role() == null ? kept.isEmpty() : names.contains(label.name()) && !pasted) {
                kept.add(label);
            }
        }
        return kept;
    }
}
