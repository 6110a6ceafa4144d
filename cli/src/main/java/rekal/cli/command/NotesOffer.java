package rekal.cli.command;

import java.util.Optional;
import picocli.CommandLine.Option;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.core.Engine;
import rekal.engine.notes.NoteBudget;
import rekal.engine.notes.NoteConsent;

/** The part of {@code init} that asks for consent to notes. {@code --yes} is none, since notes cost the user's tokens. */
final class NotesOffer {
    @Option(
            names = "--notes",
            description = "Have your agent write notes on each commit from now on. That costs tokens.")
    boolean wanted;

    void run(Engine engine, Console console, boolean quiet, boolean mayAsk) {
        NoteConsent consent = new NoteConsent(engine.repository());
        if (!wanted && (quiet || !mayAsk || !console.canAsk() || consent.isAnswered())) {
            return;
        }
        String limit = "up to " + Text.grouped(new NoteBudget(engine.repository()).limit()) + " tokens a day";
        String writer = engine.repository().settings().hasWriter() ? "your rekal.writer" : "your agent";
        Optional<Boolean> answer = wanted
                ? Optional.of(true)
                : console.confirm(
                        "Let " + writer + " note the reasons for new work? It reads each conversation again in the"
                                + " background, also one that makes no commit, for " + limit + ".");
        answer.ifPresent(consent::answer);
        if (answer.isPresent() && !quiet) {
            console.print(
                    answer.get() && consent.isGiven()
                            ? "Notes are on for work from now on, for " + limit + ". For the past: rekal notes --write"
                            : "Notes are off. To turn them on: rekal init --notes");
            if (consent.isGiven() && !engine.repository().settings().background()) {
                console.note("rekal.background is false, so only --write writes them.");
            }
        }
    }
}
