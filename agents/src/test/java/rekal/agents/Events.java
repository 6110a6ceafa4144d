package rekal.agents;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.reader.KeptOutput;
import rekal.capture.session.Coverage;
import rekal.capture.session.Event;
import rekal.capture.session.Outcome;
import rekal.capture.session.SessionRef;
import rekal.capture.session.ToolUse;

/**
 * What the readers have emitted, in forms that are easy to assert. An event that is emitted again under the same key is listed once.
 * Paths are given from the project's folder.
 *
 * @param all the events of every reading so far
 * @param latest the events of the last reading
 * @param problems what the last reading could not read, or had to skip
 */
public record Events(List<Event> all, List<Event> latest, List<String> problems, Path folder) {
    /** Only what the last reading emitted. */
    public Events onlyLatest() {
        return new Events(latest, latest, problems, folder);
    }

    /** Only the turns, calls, results and token counts of one session. */
    public Events of(String nativeId) {
        List<Event> own = all.stream()
                .filter(event -> event instanceof Event.Keyed keyed
                        && keyed.session().nativeId().equals(nativeId))
                .toList();
        return new Events(own, List.of(), problems, folder);
    }

    public <T extends Event> List<T> ofType(Class<T> type) {
        return all.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Turns with no text are left out, as in a capture. */
    public List<Event.Turn> turnEvents() {
        return byKey(
                ofType(Event.Turn.class).stream().filter(turn -> !turn.text().isBlank()));
    }

    public List<Event.ToolCall> callEvents() {
        return byKey(ofType(Event.ToolCall.class).stream());
    }

    /** The last event of each key, in the place of the first. */
    private static <T extends Event.Keyed> List<T> byKey(Stream<T> events) {
        Map<UUID, T> byKey = new LinkedHashMap<>();
        events.forEach(event -> byKey.put(event.key(), event));
        return List.copyOf(byKey.values());
    }

    /** The keys of the turns, then those of the calls. */
    public List<UUID> keys() {
        return Stream.<Event.Keyed>concat(turnEvents().stream(), callEvents().stream())
                .map(Event.Keyed::key)
                .toList();
    }

    /** The turns' texts and the calls' targets that a second reading adds only at a session's end. */
    public List<String> onlyInOrder() {
        List<UUID> marked = ofType(Event.OnlyInOrder.class).stream()
                .map(Event.OnlyInOrder::key)
                .toList();
        return Stream.concat(
                        turnEvents().stream()
                                .filter(turn -> marked.contains(turn.key()))
                                .map(Event.Turn::text),
                        callEvents().stream()
                                .filter(call -> marked.contains(call.key()))
                                .map(this::target))
                .toList();
    }

    /** The sessions that have turns. */
    public List<SessionRef> sessions() {
        return turnEvents().stream().map(Event.Turn::session).distinct().toList();
    }

    /** The folders that sessions were launched in, where their files tell. */
    public List<String> launches() {
        return ofType(Event.Launch.class).stream()
                .map(Event.Launch::folder)
                .filter(launch -> !launch.isEmpty())
                .distinct()
                .toList();
    }

    /** Each as "role|text". */
    public List<String> turns() {
        return turnEvents().stream()
                .map(turn -> turn.role().label() + "|" + turn.text())
                .toList();
    }

    /** Each as "kind|text". */
    public List<String> titles() {
        return ofType(Event.Title.class).stream()
                .filter(title -> !title.text().isBlank())
                .map(title -> title.kind() + "|" + title.text())
                .distinct()
                .toList();
    }

    /** Each as "target|outcome". The target is the call's path, else its command, else its tool. */
    public List<String> calls() {
        return callEvents().stream()
                .map(call -> target(call) + "|"
                        + resultsOf(call)
                                .map(result -> result.outcome().label())
                                .collect(joining(",")))
                .toList();
    }

    /** What is kept of each failed call's output, as "target|error". */
    public List<String> errors() {
        return callEvents().stream()
                .flatMap(call -> resultsOf(call)
                        .filter(result -> result.error() != null)
                        .map(result -> KeptOutput.of(
                                requireNonNullElse(call.use().command(), ""), result.error(), UnaryOperator.identity()))
                        .map(kept -> target(call) + "|" + kept.error()))
                .toList();
    }

    /** What each edit that did not fail wrote, as "path|text". A result that has the text overrides its call. */
    public List<String> written() {
        return callEvents().stream()
                .filter(call -> call.use().edit() && resultsOf(call).allMatch(result -> result.outcome() == Outcome.OK))
                .flatMap(call -> Stream.concat(
                                resultsOf(call).map(Event.ToolResult::written),
                                Stream.of(call.use().written()))
                        .filter(written -> !written.text().isBlank())
                        .limit(1)
                        .map(written -> target(call) + "|" + written.text().strip()))
                .toList();
    }

    private Stream<Event.ToolResult> resultsOf(Event.ToolCall call) {
        return byKey(ofType(Event.ToolResult.class).stream()
                        .filter(result -> result.call() == call.call()
                                && result.session()
                                        .identity()
                                        .equals(call.session().identity())))
                .stream();
    }

    private String target(Event.ToolCall call) {
        ToolUse use = call.use();
        return use.path() != null
                ? use.path().replace(folder + "/", "")
                : requireNonNullElse(use.command(), use.tool());
    }

    /** Each as "hash|subject". */
    public List<String> commits() {
        return byKey(ofType(Event.ToolResult.class).stream()).stream()
                .flatMap(result -> result.commits().stream())
                .map(commit -> commit.hash() + "|" + commit.subject())
                .toList();
    }

    /** For each model, "model|input|output|cache read". */
    public List<String> tokens() {
        Map<String, long[]> sums = new TreeMap<>();
        for (Event.Usage usage : byKey(ofType(Event.Usage.class).stream())) {
            long[] sum = sums.computeIfAbsent(String.valueOf(usage.model()), _ -> new long[3]);
            sum[0] += usage.input();
            sum[1] += usage.output();
            sum[2] += usage.cacheRead();
        }
        return sums.entrySet().stream()
                .map(model -> model.getKey() + "|"
                        + Arrays.stream(model.getValue())
                                .mapToObj(Long::toString)
                                .collect(joining("|")))
                .toList();
    }

    /** The texts of the turns that the last reading put on a live path. */
    public List<String> live() {
        return textsOf(paths(latest).map(Event.LivePath::live));
    }

    /** The texts of the turns that the last reading named as taken back. */
    public List<String> undone() {
        return textsOf(paths(latest).map(Event.LivePath::undone));
    }

    /** The texts of the turns that any reading named as taken back. */
    public List<String> everUndone() {
        return textsOf(paths(all).map(Event.LivePath::undone));
    }

    /** How much the live paths of the last reading claim to list. */
    public List<Coverage> coverage() {
        return paths(latest).map(Event.LivePath::coverage).distinct().toList();
    }

    private static Stream<Event.LivePath> paths(List<Event> events) {
        return events.stream().filter(Event.LivePath.class::isInstance).map(Event.LivePath.class::cast);
    }

    private List<String> textsOf(Stream<List<UUID>> keys) {
        Map<UUID, String> texts = turnEvents().stream().collect(Collectors.toMap(Event.Turn::key, Event.Turn::text));
        return keys.flatMap(List::stream)
                .distinct()
                .map(texts::get)
                .filter(Objects::nonNull)
                .toList();
    }
}
