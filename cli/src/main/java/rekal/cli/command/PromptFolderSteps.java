package rekal.cli.command;

import java.util.List;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteScope;
import rekal.engine.notes.PromptFolder;

/** The two steps of {@code notes --prompts} and {@code notes --replies}. Each returns the exit code. */
record PromptFolderSteps(ReadView view, NoteScope scope, Console console, boolean json) {
    private static final int MOST_NAMED = 10;

    int write(String folder) {
        PromptFolder.Written written = at(folder).write(scope);
        if (json) {
            console.json(written);
        } else if (written.prompts().isEmpty()) {
            console.print("No notes are due.");
        } else {
            console.print("Wrote " + Text.count(written.prompts().size(), "prompt") + " of about "
                    + Text.grouped(written.tokens()) + " tokens in all. They hold your conversations.");
            console.print("Save each answer as NAME.reply beside its NAME.prompt, and give that folder to --replies.");
        }
        return Action.DONE;
    }

    int read(String folder) {
        PromptFolder.Taken taken = at(folder).read(scope);
        if (json) {
            console.json(taken);
        } else {
            tell("refused ", taken.refused(), ".");
            tell("dropped a note of ", taken.dropped(), "");
            tell("", taken.unusable(), " has no sound note, so its work is still due.");
            tell(
                    "",
                    taken.unmatched(),
                    " answers no work that is due. Its turns have notes already, or its prompt has changed.");
            console.print("Kept " + Text.count(taken.notes(), "note") + " of " + taken.replies()
                    + (taken.replies() == 1 ? " reply" : " replies") + ", and dropped "
                    + taken.dropped().size() + ".");
        }
        return taken.unusable().isEmpty() && taken.refused().isEmpty() ? Action.DONE : Action.NOTHING;
    }

    private void tell(String before, List<String> items, String after) {
        items.stream().limit(MOST_NAMED).forEach(item -> console.note(before + item + after));
        if (items.size() > MOST_NAMED) {
            console.note("and " + (items.size() - MOST_NAMED) + " more like that; --json lists them.");
        }
    }

    private PromptFolder at(String folder) {
        return new PromptFolder(view, view.repository().environment().resolve(folder));
    }
}
