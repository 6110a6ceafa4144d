package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rekal.capture.ledger.Ulid;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.engine.core.Engine;
import rekal.engine.share.Adoption;
import rekal.engine.share.Outgoing;
import rekal.engine.share.Sharing;

/** {@code rekal push --adopt}. */
record Adopting(boolean dryRun, boolean json, Consent consent, Console console) {
    private record RefView(
            String cloneId,
            String ref,
            List<String> authors,
            boolean gone,
            boolean rewritten,
            long turns,
            int notes,
            List<String> sessionIds) {}

    private record View(String remote, boolean dryRun, List<RefView> adopted) {}

    int run(Engine engine, String who) {
        Sharing sharing = new Sharing(engine, console::note);
        Optional<List<Adoption>> adopted = dryRun
                ? Optional.of(sharing.previewAdoption(who, console.progress()))
                : sharing.adopt(who, this::isApproved, console.progress());
        adopted.ifPresent(this::tell);
        return adopted.isPresent() ? Action.DONE : Action.NOTHING;
    }

    private boolean isApproved(List<Adoption> adoptions) {
        return consent.isGiven(
                console,
                String.join("\n", lines(adoptions)) + "\nTake over " + extent(adoptions)
                        + ", for everyone who can read " + remote(adoptions)
                        + "? What you forget of them, the team then loses too.");
    }

    private void tell(List<Adoption> adoptions) {
        if (json) {
            console.json(new View(
                    adoptions.getFirst().outgoing().remote(),
                    dryRun,
                    adoptions.stream().map(Adopting::view).toList()));
        } else if (dryRun) {
            lines(adoptions).forEach(console::print);
            console.print("Would take over " + extent(adoptions) + " on " + remote(adoptions) + ".");
        } else {
            console.print("Took over " + extent(adoptions) + " on " + remote(adoptions)
                    + ". Your pushes keep them there, without what you forget.");
        }
    }

    private static RefView view(Adoption adoption) {
        Outgoing outgoing = adoption.outgoing();
        return new RefView(
                adoption.cloneId(),
                outgoing.ref(),
                adoption.authors(),
                adoption.gone(),
                outgoing.rewrites(),
                outgoing.turns(),
                outgoing.notes(),
                outgoing.sessions().stream().map(Outgoing.Part::sessionId).toList());
    }

    private static List<String> lines(List<Adoption> adoptions) {
        List<String> lines = new ArrayList<>();
        for (Adoption adoption : adoptions) {
            String authors = Text.oneLine(String.join(", ", adoption.authors()));
            lines.add(adoption.outgoing().ref() + (authors.isEmpty() ? "" : ", of " + authors + ",") + " "
                    + fate(adoption) + ":");
            TextTable table = new TextTable();
            adoption.outgoing()
                    .sessions()
                    .forEach(part -> table.add(
                            "",
                            Ulid.shorten(part.sessionId()),
                            Text.count(part.turns().size(), "turn")
                                    + (part.notes() > 0 ? ", " + Text.count(part.notes(), "note") : ""),
                            (part.subagent() ? "subagent: " : "") + Text.oneLine(part.title())));
            lines.addAll(table.lines());
        }
        return lines;
    }

    private static String fate(Adoption adoption) {
        if (adoption.gone()) {
            return "is gone, and is written again from this ledger";
        }
        return adoption.outgoing().rewrites()
                ? "is written anew, without the text that this ledger has lost"
                : "stays as it is for now";
    }

    private static String extent(List<Adoption> adoptions) {
        List<Outgoing> refs = adoptions.stream().map(Adoption::outgoing).toList();
        int notes = refs.stream().mapToInt(Outgoing::notes).sum();
        return Text.count(refs.stream().mapToInt(Outgoing::turns).sum(), "turn")
                + (notes > 0 ? " and " + Text.count(notes, "note") : "") + " of "
                + Text.count(
                        refs.stream().mapToInt(ref -> ref.sessions().size()).sum(), "session");
    }

    private static String remote(List<Adoption> adoptions) {
        return Text.oneLine(adoptions.getFirst().outgoing().remote());
    }
}
