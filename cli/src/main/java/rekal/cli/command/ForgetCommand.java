package rekal.cli.command;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.ledger.Ulid;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.request.Times;
import rekal.engine.Integrity;
import rekal.engine.core.Engine;
import rekal.engine.integrity.ErasurePreview;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Forgotten;
import rekal.engine.integrity.Unwanted;

@Command(
        description = {
            "Take a session, a turn, a secret or old talk out of the store for good.",
            "The text leaves the ledger, the index, the vectors and the log, and no capture brings it back. 'rekal verify' still passes."
        },
        customSynopsis = {
            "rekal forget SESSION [--turn N] | --text | --redact | --lost-key [OPTIONS]",
            "       rekal forget [--until TIME] [--author EMAIL] | --expired [OPTIONS]"
        },
        footer = {
            "  rekal forget 01KH2M4Q7B9X --turn 14",
            "  rekal forget --text",
            "  pbpaste | rekal forget --text --yes",
            "  rekal forget --redact",
            "  rekal forget --until 2025-12-31 --dry-run",
            "  rekal forget --expired"
        })
final class ForgetCommand extends Action {
    private static final int MOST_AUTHORS = 50;
    private static final int MOST_SESSIONS = 50;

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

    @Option(names = "--until", paramLabel = "TIME", description = "All that was said up to then, with its notes.")
    @Nullable
    String until;

    @Option(names = "--author", paramLabel = "EMAIL", description = "The sessions of this address, with their notes.")
    @Nullable
    String author;

    @Option(names = "--expired", description = "The talk that is older than rekal.keep. Its notes stay.")
    boolean expired;

    @Option(names = "--dry-run", description = "List all that would go, and remove nothing.")
    boolean dryRun;

    @Option(
            names = "--lost-key",
            description = "Give up the forgotten secrets whose key is lost, so that sharing can go on.")
    boolean lostKey;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record LostKeyView(int givenUp) {}

    @Override
    int run(Invocation invocation, Console console) {
        boolean talk = until != null || author != null;
        int targets = Collections.frequency(List.of(session != null, text, redact, talk, expired, lostKey), true);
        if (targets != 1 || (turn != null && session == null)) {
            throw new RekalException("give one of a SESSION, --text, --redact, --expired, or --until and --author."
                    + " --text reads the secret from stdin, to keep it out of your shell's history.");
        }
        try (Engine engine = invocation.open()) {
            ForgetSteps steps = new ForgetSteps(engine, console, consent, json);
            if (expired) {
                return new ExpirySteps(steps).run(dryRun);
            }
            Forgetting forgetting = new Integrity(engine).forgetting(console.progress());
            return lostKey ? giveUpLostSecrets(forgetting, console) : forget(forgetting, unwanted(console), steps);
        }
    }

    private int forget(Forgetting forgetting, Unwanted unwanted, ForgetSteps steps) {
        Console console = steps.console();
        Optional<ErasurePreview> found = forgetting.preview(unwanted);
        if (author != null) {
            noteRedactedAuthors(forgetting.sessionsOfRedactedAuthors(), console);
        }
        if (found.isEmpty()) {
            console.note(
                    author == null ? ShowCommand.noSession(String.valueOf(session)) : noAuthor(author, forgetting));
            return NOTHING;
        }
        ErasurePreview planned = found.get();
        boolean stored = planned.extent().rows() > 0;
        ForgetText printer = new ForgetText(console);
        if (!json && (dryRun || unwanted instanceof Unwanted.Talk)) {
            // A title may hold the very secret.
            printer.list(planned, dryRun, !text && !redact);
        }
        if (dryRun) {
            steps.tell(
                    ForgetView.ofDryRun(planned),
                    () -> console.print(
                            stored
                                    ? "This would forget " + ForgetText.extent(planned.extent()) + "."
                                    : "There is nothing to forget."));
            return stored || !text ? DONE : NOTHING;
        }
        if ((stored || text)
                && !consent.isGiven(
                        console,
                        stored
                                ? "Forget " + ForgetText.extent(planned.extent()) + "? This cannot be undone."
                                : "The ledger does not have that text. Keep it out of all later captures?")) {
            return NOTHING;
        }
        if (!text && !steps.engine().repository().settings().enabled()) {
            console.note(
                    "capture is paused, so turns that the ledger lacks will arrive when it resumes. Forget again then.");
        }
        steps.stopWorker();
        List<String> notSearched = new ArrayList<>();
        Forgotten done =
                forgetting.run(unwanted, console.progress(), notSearched::add).orElse(planned.extent());
        steps.tell(
                ForgetView.of(done, planned, steps.remotes(), notSearched),
                () -> printer.forgot(done, unwanted, notSearched));
        steps.takeBack();
        if (done.rows() > 0) {
            CheckpointCommand.linkAndEmbed(steps.engine(), console);
        }
        return done.rows() > 0 || !text ? DONE : NOTHING;
    }

    private Unwanted unwanted(Console console) {
        if (session != null) {
            return new Unwanted.Session(session, turn);
        }
        if (until != null) {
            return new Unwanted.Talk(
                    Times.parse(until, "--until", ZonedDateTime.now(console.zone()))
                            .last(),
                    author);
        }
        if (author != null) {
            return new Unwanted.Talk(null, author);
        }
        return text ? new Unwanted.Secret(console.readSecret()) : new Unwanted.Patterns();
    }

    private static void noteRedactedAuthors(List<String> sessions, Console console) {
        if (!sessions.isEmpty()) {
            console.note("the author of " + Text.count(sessions.size(), "session")
                    + " is redacted, so no address finds them. Give 'rekal forget' the id of each that should go: "
                    + Text.listed(sessions.stream().map(Ulid::shorten).toList(), MOST_SESSIONS) + ".");
        }
    }

    private static String noAuthor(String author, Forgetting forgetting) {
        List<String> known = forgetting.authors();
        return Text.oneLine("no session has the author '" + author + "'."
                + (known.isEmpty() ? "" : " Give a whole address: " + Text.listed(known, MOST_AUTHORS) + "."));
    }

    private int giveUpLostSecrets(Forgetting forgetting, Console console) {
        int lost = forgetting.lostSecrets();
        if (lost == 0) {
            console.note("no forgotten secret has lost its key.");
            return NOTHING;
        }
        if (dryRun) {
            console.note("this would give up " + Text.count(lost, "forgotten secret") + ".");
            return DONE;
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
}
