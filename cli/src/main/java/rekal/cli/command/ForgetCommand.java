package rekal.cli.command;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.ledger.Ulid;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Integrity;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.core.Engine;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Forgotten;
import rekal.engine.integrity.Unwanted;
import rekal.engine.share.Sharing;

@Command(
        description = {
            "Take a session, a turn or a secret out of the store for good.",
            "The text leaves the ledger, the index, the vectors and the log, and no capture brings it back. 'rekal verify' still passes."
        },
        customSynopsis = "rekal forget SESSION [--turn N] | --text | --redact | --lost-key [OPTIONS]",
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

    @Option(names = "--redact", description = "Apply today's rules, rekal.redact too, to what is stored.")
    boolean redact;

    @Option(
            names = "--lost-key",
            description = "Give up the forgotten secrets whose key is lost, so that sharing can go on.")
    boolean lostKey;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record LostKeyView(int givenUp) {}

    private record View(
            int rows,
            int turns,
            Set<String> sessions,
            List<String> transcripts,
            List<String> snapshots,
            List<String> sharedOn,
            boolean otherClones,
            List<String> notSearched) {}

    @Override
    int run(Invocation invocation, Console console) {
        int targets = Collections.frequency(List.of(session != null, text, redact, lostKey), true);
        if (targets != 1 || (turn != null && session == null)) {
            throw new RekalException(
                    "give a SESSION, --text or --redact. --text reads the secret from stdin, to keep it out of your shell's history.");
        }
        try (Engine engine = invocation.open()) {
            Forgetting forgetting = new Integrity(engine).forgetting(console.progress());
            if (lostKey) {
                return giveUpLostSecrets(forgetting, console);
            }
            Unwanted unwanted = unwanted(console);
            Optional<Forgotten> planned = forgetting.preview(unwanted);
            if (planned.isEmpty()) {
                console.note(ShowCommand.noSession(String.valueOf(session)));
                return NOTHING;
            }
            boolean stored = planned.get().rows() > 0;
            if ((stored || text)
                    && !consent.isGiven(
                            console,
                            stored
                                    ? "Forget " + extent(planned.get()) + "? This cannot be undone."
                                    : "The ledger does not have that text. Keep it out of all later captures?")) {
                return NOTHING;
            }
            if (!text && !engine.repository().settings().enabled()) {
                console.note(
                        "capture is paused, so turns that the ledger lacks will arrive when it resumes. Forget again then.");
            }
            // The worker has the index open that is about to be deleted.
            new WorkerFiles(engine.store()).stop();
            List<String> notSearched = new ArrayList<>();
            Forgotten done = forgetting
                    .run(unwanted, console.progress(), notSearched::add)
                    .orElse(planned.get());
            List<String> remotes = new Sharing(engine).awaitingRetraction();
            tell(done, remotes, notSearched, console);
            if (!remotes.isEmpty()
                    && (consent.yes
                            || console.confirm("This clone has shared some of it. Rewrite its ref on "
                                            + Text.oneLine(String.join(" and ", remotes)) + " now?")
                                    .orElse(false))) {
                PushCommand.retract(engine, console);
            }
            new Sharing(engine)
                    .awaitingRetraction()
                    .forEach(remote ->
                            console.note(remote + " and your teammates still have it. 'rekal push' takes it back."));
            if (done.rows() > 0) {
                CheckpointCommand.linkAndEmbed(engine, console);
            }
            return done.rows() > 0 || !text ? DONE : NOTHING;
        }
    }

    private Unwanted unwanted(Console console) {
        if (session != null) {
            return new Unwanted.Session(session, turn);
        }
        return text ? new Unwanted.Secret(console.readSecret()) : new Unwanted.Patterns();
    }

    private int giveUpLostSecrets(Forgetting forgetting, Console console) {
        int lost = forgetting.lostSecrets();
        if (lost == 0) {
            console.note("no forgotten secret has lost its key.");
            return NOTHING;
        }
        if (!consent.isGiven(
                console,
                "Give up " + Text.count(lost, "forgotten secret")
                        + "? Unless you have forgotten each again, it is stored and shared when it is next said.")) {
            return NOTHING;
        }
        forgetting.dropLostSecrets();
        if (json) {
            console.json(new LostKeyView(lost));
        } else {
            console.print("Gave up " + Text.count(lost, "forgotten secret") + ".");
        }
        return DONE;
    }

    private static String extent(Forgotten forgotten) {
        return "text in " + Text.count(forgotten.turns(), "turn")
                + (forgotten.rows() > forgotten.turns()
                        ? " and " + Text.count(forgotten.rows() - forgotten.turns(), "other row")
                        : "")
                + " of " + Text.count(forgotten.sessions().size(), "session");
    }

    private void tell(Forgotten done, List<String> remotes, List<String> notSearched, Console console) {
        if (json) {
            console.json(new View(
                    done.rows(),
                    done.turns(),
                    done.sessions(),
                    done.transcripts(),
                    done.snapshots(),
                    remotes,
                    done.othersHold(),
                    notSearched));
            return;
        }
        if (done.rows() > 0) {
            console.print("Forgot " + extent(done) + ".");
        } else if (text) {
            console.print("The ledger does not have that text, and later captures will leave it out.");
        } else {
            console.print("There is nothing to forget.");
        }
        if (!done.transcripts().isEmpty() || !done.snapshots().isEmpty() || done.othersHold()) {
            console.print("These copies remain:");
        }
        done.transcripts().forEach(file -> console.print("  transcript  " + Text.oneLine(file)));
        done.snapshots().forEach(id -> console.print("  snapshot    " + Ulid.shorten(id)));
        if (!done.snapshots().isEmpty()) {
            console.print(console.pasteable().within("  'rekal freeze --delete ID...' deletes snapshots."));
        }
        if (done.othersHold()) {
            console.print(
                    "  packs       of another clone. Forget it there too; if that clone is gone, delete its refs/rekal/packs/ID from the remote.");
        }
        notSearched.forEach(cause -> console.print("Not searched, so it may be there too: " + Text.oneLine(cause)));
        if (done.rows() > 0 || text) {
            console.print(
                    "If it was a secret, rotate it: the agent's provider, your backups and any export have seen it.");
        }
    }
}
