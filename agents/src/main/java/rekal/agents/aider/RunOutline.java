package rekal.agents.aider;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.json.Json;

/** Describes a run as the records that {@code HistoryParser.tsv} checks, so that a change of Aider's marks counts as drift. */
final class RunOutline {
    private static final Pattern VERSION = Pattern.compile("Aider v(\\S+)");

    /** The notices that tell why an edit was not applied. */
    private static final Pattern NOT_APPLIED =
            Pattern.compile("Skipping edits|Did not apply|Unable to |The LLM did not conform|Exception while updating");

    /** The other notices that name a file of the answer. */
    private static final Pattern ABOUT_FILE = Pattern.compile("(?:Added|Commit|Committing|Creating|Running|Warning:) ");

    private final Consumer<Json> records;

    /** The files that the last answer has edits for, until a notice tells what came of them. */
    private final Set<String> proposed = new HashSet<>();

    private boolean prompted;

    RunOutline(Consumer<Json> records) {
        this.records = records;
    }

    void prompt() {
        prompted = true;
        proposed.clear();
    }

    void answer(Collection<String> editedFiles) {
        proposed.clear();
        proposed.addAll(editedFiles);
    }

    void unmarked(String text) {
        add("line", "unmarked", "text", text);
    }

    void applied(String notice, boolean hasLines) {
        proposed.clear();
        edit(Json.object("notice", notice, "lines", hasLines ? "" : null));
    }

    void notice(String line) {
        Matcher version = VERSION.matcher(line);
        if (version.matches()) {
            add("line", "version", "version", version.group(1));
        } else if (line.startsWith("Tokens: ") && !prompted) {
            // The model has answered something.
            add("line", "answer", "text", line);
        } else if (NOT_APPLIED.matcher(line).lookingAt()) {
            proposed.clear();
        } else if (!line.startsWith(RunParser.APPLIED)
                && !ABOUT_FILE.matcher(line).lookingAt()
                && proposed.stream().anyMatch(file -> (line + " ").contains(" " + file + " "))) {
            // It may be a new wording of "Applied edit to".
            edit(Json.object("text", line, "lines", ""));
        }
    }

    private void edit(Object arguments) {
        add("line", "edit", "name", "block", "arguments", arguments);
    }

    private void add(Object... namesAndValues) {
        records.accept(new Json(Json.object(namesAndValues)));
    }
}
