package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.copy.Copy;
import rekal.engine.core.Engine;
import rekal.engine.share.Restored;
import rekal.engine.share.Restorer;

/** What commands say and ask about the copies in the user's data folder. */
final class CopyOffer {
    private CopyOffer() {}

    /** Such as "3 sessions of /home/me/shop". */
    static String describe(Copy copy) {
        return Text.count(copy.sessions(), "session") + " of " + cloneOf(copy);
    }

    private static String cloneOf(Copy copy) {
        return Text.oneLine(Objects.toString(copy.repository(), "an unknown clone"));
    }

    static void tell(Restored restored, Console console) {
        Copy copy = restored.copy();
        if (restored.sessions() > 0) {
            console.note(restored.sessions() + " session(s) brought back from the copy of " + cloneOf(copy));
        }
        if (copy.damaged()) {
            console.note("the copy " + copy.folder() + " is damaged, so only what is whole was brought back."
                    + (copy.gone() ? " 'rekal clean --copy " + copy.id() + "' deletes it." : ""));
        }
    }

    /** Names the copies that may be of this repository. Only the user can tell, so {@code --yes} is no answer. */
    static List<Restored> offerRelated(Engine engine, Console console, boolean mayAsk) {
        List<Restored> restored = new ArrayList<>();
        for (Copy copy : new Restorer(engine.requireLedger(), _ -> {}).related()) {
            console.note("there is a copy of " + describe(copy)
                    + ", which may be a fork, a template or this very repository. To bring them in: rekal init --restore "
                    + copy.id());
            if (mayAsk
                    && console.canAsk()
                    && console.confirm("Bring them in now?").orElse(false)) {
                restored.add(new Restorer(engine.requireLedger(), _ -> {}).named(copy.id(), console.progress()));
                tell(restored.getLast(), console);
            }
        }
        return restored;
    }
}
