package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.ledger.NoteCorrection;
import rekal.cli.output.Console;
import rekal.cli.output.NoteListText;
import rekal.cli.output.Text;
import rekal.cli.request.FilterWords;
import rekal.cli.view.NoteListView;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteCorrector;
import rekal.engine.notes.NoteLister;
import rekal.engine.notes.NoteScope;
import rekal.search.Filters;

/** The part of {@code notes} that lists notes, and lets a person correct one. */
final class NoteListing {
    private static final int SHOWN = 20;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "List at most the N newest notes (default: 20; all in JSON).")
    @Nullable
    Integer limit;

    @Mixin
    FilterWords filters = new FilterWords();

    @Option(names = "--drop", paramLabel = "ID", description = "Take a wrong note away for good.")
    @Nullable
    String drop;

    @Option(
            names = "--reword",
            arity = "2",
            paramLabel = "ID TEXT",
            hideParamSyntax = true,
            description = "Put your own sentence in a note's place.")
    List<String> reword = new ArrayList<>();

    private record Corrected(String id, @Nullable String text, boolean dropped) {}

    /** Whether any of these options was given. None of them goes with writing notes. */
    boolean isGiven(ReadView view, Console console) {
        return corrects() || narrows(filtersIn(view, console));
    }

    /** Corrects a note if that was asked for, and else lists those of the scope. Returns the exit code. */
    int run(Engine engine, ReadView view, NoteScope scope, Console console, boolean json) {
        Filters wanted = filtersIn(view, console);
        boolean narrowed = narrows(wanted) || !scope.equals(NoteScope.ALL);
        if (corrects()) {
            if (narrowed || (drop == null ? reword.size() > 2 : !reword.isEmpty())) {
                throw new RekalException("give one --drop or one --reword, with no target and no filter.");
            }
            correct(new NoteCorrector(view.repository()), console, json);
            NoteWriting.startAnyPush(engine);
            return Action.DONE;
        }
        int usual = json ? Integer.MAX_VALUE : SHOWN;
        NoteLister.Listing listing =
                new NoteLister(view, scope, wanted).list(limit == null ? usual : Action.atLeast(1, limit, "-n"));
        if (json) {
            console.json(NoteListView.of(listing));
        } else if (listing.total() == 0) {
            console.note((narrowed ? "no such notes." : "no notes yet.")
                    + " 'rekal notes --write' has your agent write those that are missing.");
        } else {
            new NoteListText(console).print(listing);
        }
        return listing.total() == 0 ? Action.NOTHING : Action.DONE;
    }

    private Filters filtersIn(ReadView view, Console console) {
        return filters.parse(view.repository(), null, console::zone);
    }

    private boolean narrows(Filters wanted) {
        return limit != null || !wanted.equals(Filters.NONE);
    }

    private boolean corrects() {
        return drop != null || !reword.isEmpty();
    }

    private void correct(NoteCorrector corrector, Console console, boolean json) {
        NoteCorrection done =
                drop == null ? corrector.reword(reword.getFirst(), reword.getLast()) : corrector.drop(drop);
        String text = done.text();
        if (json) {
            console.json(new Corrected(done.id(), text, text == null));
        } else {
            console.print(
                    text == null
                            ? "Dropped note " + done.id() + "."
                            : "Note " + done.id() + " now says: " + Text.safe(text));
        }
    }
}
