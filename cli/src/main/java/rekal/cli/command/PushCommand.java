package rekal.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.ledger.Ulid;
import rekal.capture.text.Shell;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.engine.core.Engine;
import rekal.engine.share.Bundle;
import rekal.engine.share.HeldNotes;
import rekal.engine.share.Outgoing;
import rekal.engine.share.Sharing;

@Command(
        description = {
            "Share the conversations behind the commits that you have pushed.",
            "Only the turns that led to those commits leave, redacted again, on a ref of this clone's own. The first push shows them and asks.",
            "Name a session to share its talk that led to no commit too. That asks every time."
        },
        footer = {
            "  rekal push --dry-run",
            "  rekal push --dry-run --full | less",
            "  rekal push",
            "  rekal push 01JQ4Z8K           # a study that made no commit",
            "  rekal push -o talk.bundle --commits origin/main..HEAD",
            "  git config rekal.share true   # from now on, with every git push",
            "  git config rekal.share notes  # the same, with the notes and none of the talk"
        })
final class PushCommand extends Action {
    @Parameters(
            arity = "0..*",
            paramLabel = "SESSION",
            description = "Share only these sessions, with what they have said so far.")
    List<String> sessions = new ArrayList<>();

    @Option(
            names = {"-o", "--out", "--output"},
            paramLabel = "FILE",
            description = "Write a file for 'rekal import', and reach no remote.")
    @Nullable
    String out;

    @Option(
            names = "--commits",
            paramLabel = "RANGE",
            description =
                    "With --out: the commit or range that counts as pushed (default: what the remote was last seen to have).")
    @Nullable
    String commits;

    @Option(
            names = "--adopt",
            paramLabel = "EMAIL|CLONE_ID",
            description = "Take over the packs of someone who has left, so that later clones get them.")
    @Nullable
    String adopt;

    @Option(names = "--dry-run", description = "Show what would leave, and send nothing.")
    boolean dryRun;

    @Option(
            names = "--full",
            description = "With --dry-run: print every line of the packs that would leave, as JSON Lines.")
    boolean full;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print what was sent as JSON.")
    boolean json;

    private record PartView(String sessionId, String title, List<Integer> turns, int toolCalls, int notes) {}

    private record View(
            String remote,
            String ref,
            boolean dryRun,
            boolean rewritten,
            long turns,
            int notes,
            long bytes,
            List<PartView> sessions,
            HeldNotes heldNotes) {}

    private record FileView(
            Path file,
            boolean dryRun,
            long turns,
            int notes,
            long bytes,
            List<PartView> sessions,
            HeldNotes heldNotes) {}

    @Override
    int run(Invocation invocation, Console console) {
        if (full && !dryRun) {
            throw new RekalException("--full goes with --dry-run.");
        }
        if (commits != null && out == null) {
            throw new RekalException(
                    "--commits goes with --out. A remote gets the talk behind the commits that it has.");
        }
        if (out != null && (out.isEmpty() || out.equals("-"))) {
            throw new RekalException("--out needs a file's name, since what it writes is not text.");
        }
        if (adopt != null && (out != null || full || !sessions.isEmpty())) {
            throw new RekalException("--adopt does not go with a session, --out or --full.");
        }
        try (Engine engine = invocation.open()) {
            if (adopt != null) {
                return new Adopting(dryRun, json, consent, console).run(engine, adopt);
            }
            if (out != null) {
                Bundle bundle = Bundle.of(engine.read(console.progress(), console::note), sessions, commits);
                return write(bundle, invocation.environment().resolve(out), console);
            }
            int exitCode = dryRun ? preview(engine, console) : push(engine, console);
            new Sharing(engine)
                    .overlookedRemote()
                    .ifPresent(other -> console.note("this branch is pushed to " + other
                            + ", which rekal did not look at. To share there: git config rekal.remote "
                            + Shell.quoted(other)));
            return exitCode;
        }
    }

    private int preview(Engine engine, Console console) {
        if (!full) {
            tell(new Sharing(engine, console::note).preview(sessions, _ -> {}, console.progress()), console);
            return DONE;
        }
        Outgoing outgoing = new Sharing(engine, console::note)
                .preview(sessions, line -> console.print(Text.escaped(line)), console.progress());
        console.note(
                outgoing.sessions().isEmpty()
                        ? nothingNew(outgoing)
                        : "these lines would go to " + outgoing.ref() + " on " + outgoing.remote()
                                + ", compressed, in commits that carry your git name and address.");
        tellOfHeldNotes(outgoing.heldNotes(), console);
        return DONE;
    }

    private int push(Engine engine, Console console) {
        Optional<Outgoing> sent;
        try {
            sent = new Sharing(engine, console::note)
                    .push(
                            sessions,
                            outgoing -> (sessions.isEmpty() && !outgoing.first())
                                    || isApproved(outgoing, Text.oneLine(outgoing.remote()), console),
                            console.progress());
        } catch (Consent.Unanswered unanswered) {
            // Taking back needs no yes.
            retract(engine, console);
            throw unanswered;
        }
        sent.ifPresent(outgoing -> tell(outgoing, console));
        if (!retract(engine, console)) {
            return ERROR;
        }
        return sent.isPresent() ? DONE : NOTHING;
    }

    private boolean isApproved(Outgoing outgoing, String place, Console console) {
        return consent.isGiven(
                console,
                String.join("\n", lines(outgoing)) + "\nShare " + extent(outgoing) + " with everyone who can read "
                        + place + "?");
    }

    private int write(Bundle bundle, Path file, Console console) {
        Outgoing outgoing = bundle.outgoing();
        String name = Text.oneLine(file.toString());
        boolean isEmpty = outgoing.sessions().isEmpty();
        if (!isEmpty && !dryRun) {
            if (!sessions.isEmpty() && !isApproved(outgoing, name, console)) {
                return NOTHING;
            }
            bundle.write(file);
        }
        if (full) {
            bundle.lines().map(Text::escaped).forEach(console::print);
        } else if (json) {
            console.json(new FileView(
                    file,
                    dryRun,
                    outgoing.turns(),
                    outgoing.notes(),
                    outgoing.bytes(),
                    parts(outgoing),
                    outgoing.heldNotes()));
        } else if (!isEmpty) {
            // A pipe may be stdout itself.
            Consumer<String> summary = dryRun || Files.isRegularFile(file) ? console::print : console::noteVerbatim;
            lines(outgoing).forEach(summary);
            summary.accept((dryRun ? "Would write " : "Wrote ") + extent(outgoing) + " to " + name
                    + ". 'rekal import' takes that file in.");
        }
        hintAtNotes(outgoing, console);
        if (isEmpty) {
            console.note("nothing may be shared, so no file was written."
                    + (commits == null ? " For commits that are not pushed, add --commits BASE..HEAD." : ""));
        }
        return isEmpty ? NOTHING : DONE;
    }

    private static List<PartView> parts(Outgoing outgoing) {
        return outgoing.sessions().stream()
                .map(part -> new PartView(part.sessionId(), part.title(), part.turns(), part.calls(), part.notes()))
                .toList();
    }

    private void tell(Outgoing outgoing, Console console) {
        if (json) {
            console.json(new View(
                    outgoing.remote(),
                    outgoing.ref(),
                    dryRun,
                    outgoing.rewrites(),
                    outgoing.turns(),
                    outgoing.notes(),
                    outgoing.bytes(),
                    parts(outgoing),
                    outgoing.heldNotes()));
        } else if (dryRun && !outgoing.sessions().isEmpty()) {
            lines(outgoing).forEach(console::print);
            String remote = Text.oneLine(outgoing.remote());
            console.print((outgoing.rewrites()
                            ? "Would write this clone's ref on " + remote + " anew, with nothing but these "
                                    + extent(outgoing)
                            : "Would share " + extent(outgoing) + " through " + remote)
                    + (sessions.isEmpty()
                            ? console.pasteable().within(". 'rekal push --dry-run --full' prints every line.")
                            : ". Add --full to print every line."));
        } else {
            console.print(outgoing.sessions().isEmpty() ? nothingNew(outgoing) : summary(outgoing));
        }
        hintAtNotes(outgoing, console);
    }

    private String nothingNew(Outgoing outgoing) {
        return sessions.isEmpty()
                ? summary(outgoing)
                : "Nothing new to share through " + Text.oneLine(outgoing.remote())
                        + ". Talk behind commits that are not pushed stays, and so does work outside this repository.";
    }

    /** Takes forgotten text back from every remote that has it. Returns whether that worked. */
    static boolean retract(Engine engine, Console console) {
        List<RekalException> failures = new ArrayList<>();
        new Sharing(engine, console::note).retract(outgoing -> console.note(summary(outgoing)), failures::add);
        failures.forEach(failure -> console.note(RekalException.reason(failure)));
        return failures.isEmpty();
    }

    private static String summary(Outgoing outgoing) {
        String remote = Text.oneLine(outgoing.remote());
        if (outgoing.sessions().isEmpty()) {
            return "Nothing new to share through " + remote
                    + ". A conversation goes once 'git push' has sent the commit that it made.";
        }
        return outgoing.rewrites()
                ? "Wrote this clone's ref on " + remote + " anew, with " + extent(outgoing)
                        + ". Teammates' stores follow at their next sync."
                : "Shared " + extent(outgoing) + " through " + remote + ".";
    }

    private static boolean hasNoTalk(Outgoing outgoing) {
        return outgoing.onlyNotes() && outgoing.turns() == 0;
    }

    private static void hintAtNotes(Outgoing outgoing, Console console) {
        if (outgoing.heldNotes().total() > 0) {
            tellOfHeldNotes(outgoing.heldNotes(), console);
        } else if (hasNoTalk(outgoing)
                && outgoing.notes() == 0
                && !outgoing.sessions().isEmpty()) {
            console.note("rekal.share is notes, and there is none to share yet, so teammates get no reasons."
                    + " 'rekal notes --write' writes them, and the next push sends them.");
        }
    }

    private static void tellOfHeldNotes(HeldNotes held, Console console) {
        tellOfHeldNotes(
                held.commits(),
                "the writer read a commit that is not pushed, or that lost a line or a word in an amend or a squash",
                console);
        tellOfHeldNotes(held.talk(), "the writer also read talk that is not shared", console);
        tellOfHeldNotes(held.earlierNotes(), "the writer saw other notes that are not shared", console);
        tellOfHeldNotes(held.redacted(), "the writer read or wrote words that are now redacted or forgotten", console);
    }

    private static void tellOfHeldNotes(int count, String reason, Console console) {
        if (count > 0) {
            console.note(Text.count(count, "note") + (count == 1 ? " is" : " are") + " held back: " + reason + ".");
        }
    }

    private static String extent(Outgoing outgoing) {
        String notes = Text.count(outgoing.notes(), "note");
        String content = hasNoTalk(outgoing)
                ? notes + ", " + Text.count(outgoing.statements(), "cited statement") + " and the lines' hashes"
                : Text.count(outgoing.turns(), "turn") + (outgoing.notes() > 0 ? " and " + notes : "");
        return content + " of "
                + Text.count(outgoing.sessions().size(), "session") + " ("
                + Text.grouped(Math.ceilDiv(outgoing.bytes(), 1000)) + " KB)";
    }

    private static List<String> lines(Outgoing outgoing) {
        TextTable table = new TextTable();
        outgoing.sessions()
                .forEach(part -> table.add(
                        "",
                        Ulid.shorten(part.sessionId()),
                        hasNoTalk(outgoing) ? "no talk" : ranges(part.turns()),
                        Text.count(part.calls(), hasNoTalk(outgoing) ? "edit" : "tool call")
                                + (part.notes() > 0 ? ", " + Text.count(part.notes(), "note") : ""),
                        (part.subagent() ? "subagent: " : "") + part.title()));
        return table.lines();
    }

    private static String ranges(List<Integer> turns) {
        BitSet set = new BitSet();
        turns.forEach(set::set);
        StringJoiner ranges =
                new StringJoiner(", ", turns.size() == 1 ? "turn " : "turns ", "").setEmptyValue("no turns");
        for (int from = set.nextSetBit(0); from >= 0; from = set.nextSetBit(set.nextClearBit(from))) {
            int last = set.nextClearBit(from) - 1;
            ranges.add(from + (last > from ? "-" + last : ""));
        }
        return ranges.toString();
    }
}
