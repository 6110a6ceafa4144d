package rekal.cli.command;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.ledger.Ulid;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Rekal;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Forgotten;
import rekal.engine.integrity.Unwanted;

@Command(
        description = {
            "Take a session, a turn or a secret out of the store for good.",
            "The text leaves the ledger, the index, the vectors and the log, and no capture brings it back. 'rekal verify' still passes."
        },
        customSynopsis = "rekal forget SESSION [--turn N] | --text | --redact [OPTIONS]",
        footer = {
            "  rekal forget 01KH2M4Q7B9X --turn 14",
            "  rekal forget --text",
            "  pbpaste | rekal forget --text --yes",
            "  rekal forget --redact"
        })
final class ForgetCommand extends Action {
    @Parameters(arity = "0..1", paramLabel = "SESSION", description = "A session, with its subagents.")
    @Nullable
    String session;

    @Option(names = "--turn", paramLabel = "N", description = "Only turn N of the session.")
    @Nullable
    Integer turn;

    @Option(names = "--text", description = "Read a secret from stdin, and forget it wherever it occurs.")
    boolean text;

    @Option(names = "--redact", description = "Apply today's patterns, rekal.redact too, to what is stored.")
    boolean redact;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        if (Stream.of(session != null, text, redact).filter(given -> given).count() != 1
                || (turn != null && session == null)) {
            throw new RekalException(
                    "give a SESSION, --text or --redact. --text reads the secret from stdin, to keep it out of your shell's history.");
        }
        try (Rekal rekal = invocation.open()) {
            Forgetting forgetting = rekal.forgetting(console.progress());
            Unwanted unwanted = session != null
                    ? new Unwanted.Session(session, turn)
                    : text ? new Unwanted.Secret(console.readSecret()) : new Unwanted.Patterns();
            Optional<Forgotten> planned = forgetting.preview(unwanted);
            if (planned.isEmpty()) {
                console.note(ShowCommand.noSession(String.valueOf(session)));
                return NOTHING;
            }
            if (planned.get().rows() > 0
                    && !consent.isGiven(console, "Forget " + extent(planned.get()) + "? This cannot be undone.")) {
                return NOTHING;
            }
            // It has the old index open.
            rekal.stop();
            Forgotten done = forgetting.run(unwanted, console.progress()).orElse(planned.get());
            tell(done, console);
            if (done.shared()) {
                retract(rekal, console);
            }
            if (done.rows() > 0) {
                CheckpointCommand.seeToVectors(rekal, console);
            }
            return done.rows() > 0 || !text ? DONE : NOTHING;
        }
    }

    private void retract(Rekal rekal, Console console) {
        if (consent.yes
                || console.confirm("This clone has shared some of it. Rewrite its ref on the remote now?")
                        .orElse(false)) {
            try {
                rekal.sharing()
                        .push(_ -> true, console.progress())
                        .map(PushCommand::summary)
                        .ifPresent(console::note);
                return;
            } catch (RekalException failure) {
                console.note(RekalException.reason(failure));
            }
        }
        console.note("the remote and your teammates still have it. 'rekal push' takes it back.");
    }

    private static String extent(Forgotten forgotten) {
        return "text in " + Text.count(forgotten.turns(), "turn")
                + (forgotten.rows() > forgotten.turns()
                        ? " and " + Text.count(forgotten.rows() - forgotten.turns(), "other row")
                        : "")
                + " of " + Text.count(forgotten.sessions().size(), "session");
    }

    private void tell(Forgotten done, Console console) {
        if (json) {
            console.json(Json.object(
                    "rows",
                    done.rows(),
                    "turns",
                    done.turns(),
                    "sessions",
                    done.sessions(),
                    "transcripts",
                    done.transcripts(),
                    "snapshots",
                    done.snapshots(),
                    "shared",
                    done.shared()));
            return;
        }
        console.print(
                done.rows() > 0
                        ? "Forgot " + extent(done) + "."
                        : text
                                ? "The ledger does not have that text, and later captures will leave it out."
                                : "There is nothing to forget.");
        if (!done.transcripts().isEmpty() || !done.snapshots().isEmpty()) {
            console.print("These copies remain:");
        }
        done.transcripts().forEach(file -> console.print("  transcript  " + Text.oneLine(file)));
        done.snapshots()
                .forEach(id -> console.print(
                        "  snapshot    " + Ulid.shorten(id) + "  ('rekal freeze --prune AGE' deletes snapshots)"));
        if (done.rows() > 0 || text) {
            console.print(
                    "If it was a secret, rotate it: the agent's provider, your backups and any export have seen it.");
        }
    }
}
