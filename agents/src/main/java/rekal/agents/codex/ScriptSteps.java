package rekal.agents.codex;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.session.Outcome;
import rekal.capture.session.ToolUse;

/**
 * Pairs what the scripts of the {@code exec} tool seem to do with what Codex records that they did.
 *
 * <p>A script's string literals give its edits and commands at once, which a commit made from within the script needs, and are all
 * that an older rollout has. The items that follow have the facts, under ids of their own. An item settles the step of the same file
 * or command, or else is a step that the literals did not show.
 */
final class ScriptSteps {
    /** What a step does. A template is a command that the script has yet to fill in. */
    enum Kind {
        EDIT,
        COMMAND,
        TEMPLATE,
        OTHER
    }

    /**
     * One use of a tool within a script, which awaits its outcome.
     *
     * @param script the id of the call
     * @param call pairs it with its result
     * @param target a short hash of its path or command
     */
    record Step(String script, int index, long call, Kind kind, int target) {}

    private static final int MAX_OPEN = 64;

    private final List<Step> open = new ArrayList<>();
    private String running;
    private String lastItem;
    private boolean recordsCommands;
    private boolean recordsEdits;

    ScriptSteps(Json state) {
        for (Json step : state.get("open").items()) {
            open.add(new Step(
                    step.text("script"),
                    (int) step.number("index"),
                    step.number("call"),
                    Kind.values()[(int) step.number("kind")],
                    (int) step.number("target")));
        }
        running = state.text("running");
        lastItem = state.text("lastItem");
        recordsCommands = state.get("commands").isTrue();
        recordsEdits = state.get("edits").isTrue();
    }

    Object state() {
        return Json.object(
                "open",
                open.stream()
                        .map(step -> Json.object(
                                "script",
                                step.script(),
                                "index",
                                step.index(),
                                "call",
                                step.call(),
                                "kind",
                                step.kind().ordinal(),
                                "target",
                                step.target()))
                        .toList(),
                "running",
                running,
                "lastItem",
                lastItem,
                "commands",
                recordsCommands,
                "edits",
                recordsEdits);
    }

    void started(String script, int index, long call, ToolUse use) {
        running = script;
        Kind kind = kindOf(use);
        open.add(new Step(
                script,
                index,
                call,
                kind == Kind.COMMAND && String.valueOf(use.command()).contains("${") ? Kind.TEMPLATE : kind,
                targetOf(use)));
        // The steps of the script at hand are all kept, however many.
        if (open.size() > MAX_OPEN && !open.getFirst().script().equals(script)) {
            open.removeFirst();
        }
    }

    private static Kind kindOf(ToolUse use) {
        if (use.edit()) {
            return Kind.EDIT;
        }
        return use.command() == null ? Kind.OTHER : Kind.COMMAND;
    }

    private static int targetOf(ToolUse use) {
        return String.valueOf(use.edit() ? use.path() : use.command())
                .replace("/./", "/")
                .strip()
                .hashCode();
    }

    /** Learns from any completed item what this rollout records. Older ones have items for plans alone, and events for patches. */
    void noteItem(String type) {
        recordsCommands |= !type.equals("Plan") && !type.equals("FileChange");
        recordsEdits |= !type.equals("Plan");
    }

    boolean recordsCommands() {
        return recordsCommands;
    }

    /** Whether an item was made by a script, and not by a call of its own. */
    boolean made(String item) {
        return item.startsWith("exec-") || !running.isEmpty();
    }

    /** Whether an item has just been told, as by an event and then as an item. */
    boolean repeats(String item) {
        boolean repeated = !item.isEmpty() && item.equals(lastItem);
        lastItem = item;
        return repeated;
    }

    /** Takes the step that a recorded use settles, preferring the running script's. */
    Optional<Step> settle(ToolUse recorded) {
        Predicate<Step> same = step -> step.kind() == kindOf(recorded) && step.target() == targetOf(recorded);
        Predicate<Step> current = step -> step.script().equals(running);
        Optional<Step> found = Stream.of(
                        same.and(current), same, current.and(step -> step.kind() == Kind.TEMPLATE && !recorded.edit()))
                .flatMap(wanted -> open.stream().filter(wanted))
                .findFirst();
        found.ifPresent(open::remove);
        return found;
    }

    boolean isScript(String call) {
        return call.equals(running)
                || open.stream().anyMatch(step -> step.script().equals(call));
    }

    /** Takes the steps of a script that has ended which no item settled or still will, each with its outcome. */
    Map<Step, ToolOutput> ended(String script, ToolOutput output) {
        running = "";
        Map<Step, ToolOutput> outcomes = new LinkedHashMap<>();
        for (Step step : open) {
            // A command may outlast its script, and a script its call.
            boolean awaited = output.outcome() == Outcome.OK
                    && recordsCommands
                    && step.kind() != Kind.OTHER
                    && (step.kind() != Kind.EDIT || output.running());
            if (step.script().equals(script) && !awaited) {
                boolean neverApplied =
                        step.kind() == Kind.EDIT && recordsEdits && output.outcome() == Outcome.OK && !output.running();
                outcomes.put(
                        step,
                        neverApplied ? new ToolOutput(Outcome.ERROR, "Codex recorded no change to this file") : output);
            }
        }
        open.removeIf(outcomes::containsKey);
        return outcomes;
    }
}
