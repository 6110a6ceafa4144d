package rekal.cli.mcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.search.SearchRequest;

/** The tools. Each is a command of the same name, whose first parameter is its operand and whose others are its options. */
enum Tool {
    SEARCH(
            1000,
            "Search this repository's recorded agent conversations and commit messages: why something was done, what was tried, where an identifier came up. A result may open with a note: a reason that a model wrote down from the conversation. A note or quote whose code was replaced or never landed says so. Each session ends with the id and turn to pass to show.",
            Parameter.text(
                    "query",
                    "A question, words or an identifier. A \"quoted phrase\" must occur; a date such as 'last week' is a hint."),
            Parameter.number("limit", "At most so many sessions (default 5)."),
            Parameter.text("file", "Only sessions and commits that changed this path or glob."),
            Parameter.text("commit", "Only sessions that made this commit."),
            Parameter.text("author", "Only this author's sessions and commits."),
            Parameter.text("since", "Only turns and commits from then on: 2026-03-01, yesterday, 3d."),
            Parameter.text("until", "Only turns and commits up to then."),
            Parameter.text(
                    "state", "Only sessions whose code is alive, in-progress, reverted, replaced or abandoned.")),
    SHOW(
            2000,
            "Read a recorded conversation, around one turn or a page at a time.",
            Parameter.text("session", "A session's id, or a unique start of it."),
            Parameter.number("turn", "The turn to read whole, with those around it."),
            Parameter.number("context", "With turn: so many turns on each side (default 2)."),
            Parameter.number("offset", "Without turn: skip so many turns."),
            Parameter.number("limit", "At most so many turns."),
            Parameter.text("role", "Only human, assistant, plan or summary turns.")),
    WHY(
            1000,
            "Tell why a line, a function, a file or a commit is as it is: a model's notes on recorded conversations, the best reasons from those and from the commit's message, and the sessions that wrote it.",
            Parameter.text(
                    "target",
                    "FILE:LINE, FILE:FIRST-LAST, FILE, the name of a function, type or constant, a commit or a range."),
            Parameter.number("limit", "At most so many sessions (default 5)."),
            Parameter.text("at", "Look the file or the name up as it was at this commit.")),
    CHECK(
            800,
            "Tell whether a change undoes a recorded decision, brings back what was removed or rejected for a reason, or touches a loose end. Use it before you commit. It only advises. With no argument it checks the work tree against the main branch.",
            Parameter.text("range", "A commit, or a range such as main..HEAD."),
            Parameter.flag("staged", "Check only what is staged."),
            Parameter.number("limit", "At most so many findings (default 5).")),
    DIGEST(
            1500,
            "Tell on one page what recorded conversations settled: goals, causes found, decisions with their reasons, what was rejected, and open ends. Give a session, commits, a time, a file or a topic; they combine.",
            Parameter.text("session", "A session's id, a commit, or a range such as main..HEAD."),
            Parameter.text("about", "Only what was said on this topic."),
            Parameter.text("file", "Only the work on this path or glob."),
            Parameter.text("since", "Only turns from then on: 2026-03-01, yesterday, 3d."),
            Parameter.text("until", "Only turns up to then."),
            Parameter.flag("corrections", "List the times that a person pushed back or stated a rule instead."),
            Parameter.flag("open", "List only what was left undone and still stands."),
            Parameter.flag("markdown", "Lay it out for a pull request."));

    /** An argument of a tool. */
    record Parameter(String name, String type, String description) {
        static Parameter text(String name, String description) {
            return new Parameter(name, "string", description);
        }

        static Parameter flag(String name, String description) {
            return new Parameter(name, "boolean", description);
        }

        static Parameter number(String name, String description) {
            return new Parameter(name, "integer", description);
        }
    }

    static final String BUDGET = "budget";
    static final int LEAST_BUDGET = 200;
    static final int MOST_BUDGET = 20_000;

    final int defaultBudget;
    final String description;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<Parameter> parameters;

    Tool(int defaultBudget, String description, Parameter... parameters) {
        this.defaultBudget = defaultBudget;
        this.description = description;
        this.parameters = List.of(parameters);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        parameters.forEach(parameter -> properties.put(
                parameter.name(), Map.of("type", parameter.type(), "description", parameter.description())));
        properties.put(
                BUDGET,
                Map.of(
                        "type",
                        "integer",
                        "minimum",
                        LEAST_BUDGET,
                        "maximum",
                        MOST_BUDGET,
                        "description",
                        "At most so many tokens (default " + defaultBudget + ")."));
        return Map.of(
                "type", "object", "properties", properties, "required", required(), "additionalProperties", false);
    }

    private List<String> required() {
        return this == DIGEST || this == CHECK
                ? List.of()
                : List.of(parameters.getFirst().name());
    }

    /** A call's arguments, if they fit the {@link #schema}. One that is null counts as not given. */
    Map<String, Object> checked(Json given) {
        Map<String, String> types = new LinkedHashMap<>();
        parameters.forEach(parameter -> types.put(parameter.name(), parameter.type()));
        types.put(BUDGET, "integer");
        Map<String, Object> arguments = new HashMap<>();
        given.fields()
                .forEach((name, field) -> Optional.ofNullable(field.value()).ifPresent(value -> {
                    String type = switch (value) {
                        case String _ -> "string";
                        case Boolean _ -> "boolean";
                        case Number number when number.doubleValue() == number.longValue() -> "integer";
                        default -> "other";
                    };
                    if (!type.equals(types.get(name))) {
                        throw new RekalException(
                                types.containsKey(name)
                                        ? name + " must be of the type " + types.get(name) + "."
                                        : label() + " takes only " + String.join(", ", types.keySet()) + ".");
                    }
                    arguments.put(name, value instanceof Number number ? (Object) number.longValue() : value);
                }));
        if (!arguments.keySet().containsAll(required())) {
            throw new RekalException(label() + " needs " + required().getFirst() + ".");
        }
        return arguments;
    }

    /** The command line for some arguments. The operand comes after {@code --}, so that it is never taken for an option. */
    List<String> command(Map<String, Object> arguments, List<String> more) {
        // The operating system would refuse such an argument, with an obscure message.
        arguments.values().forEach(value -> SearchRequest.requireWithinLimit(String.valueOf(value)));
        List<String> command = new ArrayList<>(List.of(label()));
        parameters.stream()
                .skip(1)
                .filter(parameter -> arguments.get(parameter.name()) != null)
                .forEach(parameter -> command.add("--" + parameter.name() + "=" + arguments.get(parameter.name())));
        command.addAll(more);
        Optional.ofNullable(arguments.get(parameters.getFirst().name()))
                .ifPresent(operand ->
                        command.addAll(List.of("--", String.valueOf(operand).replace('\0', ' '))));
        return command;
    }
}
