package rekal.agents.cursor;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import rekal.agents.events.TextCounts;
import rekal.capture.session.Role;
import rekal.capture.session.ToolUse;

/** Names turns and calls by their content, which is all that a transcript and the database have in common. */
record CursorIds(TextCounts said) {
    String turn(Role role, String text) {
        return said.add(role.label(), text.strip());
    }

    /** The two also name their tools differently. */
    String call(List<ToolUse> uses) {
        ToolUse use = uses.getFirst();
        return said.add(
                use.edit() ? "edit" : "call",
                requireNonNullElse(use.path(), ""),
                requireNonNullElse(use.command(), ""));
    }
}
