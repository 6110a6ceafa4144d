package rekal.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import rekal.capture.RekalException;
import rekal.capture.git.Settings;
import rekal.capture.ledger.Ulid;
import rekal.capture.policy.Retention;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.engine.Integrity;
import rekal.engine.integrity.ErasurePreview;
import rekal.engine.integrity.ExpiringCopy;
import rekal.engine.integrity.Expiry;
import rekal.engine.integrity.ExpirySchedule;
import rekal.engine.integrity.Forgotten;

/** {@code forget --expired}: lists the talk that is older than {@code rekal.keep}, asks, and remembers the yes. */
final class ExpirySteps {
    private final ForgetSteps steps;
    private final Console console;
    private final Settings settings;
    private final Retention period;

    ExpirySteps(ForgetSteps steps) {
        this.steps = steps;
        console = steps.console();
        settings = steps.engine().requireLedger().settings();
        period = settings.keep();
        if (period.isForever()) {
            throw new RekalException(
                    "talk is kept forever, so none has expired. Set a period first, such as with 'git config rekal.keep 90d'.");
        }
    }

    int run(boolean dryRun) {
        Expiry expiry = new Integrity(steps.engine()).expiry(console.progress());
        ExpirySchedule schedule = new ExpirySchedule(steps.engine().repository());
        Instant now = Instant.now();
        Instant until = period.cutoff(now);
        ErasurePreview planned = expiry.preview(until);
        List<ExpiringCopy> copies = expiry.previewCopies(until);
        boolean stored = planned.extent().rows() > 0 || !copies.isEmpty();
        if (!steps.json()) {
            list(planned, until, dryRun);
            list(copies);
        }
        if (dryRun) {
            steps.tell(ForgetView.ofDryRun(planned).with(copies), () -> {});
            return Action.DONE;
        }
        boolean agreed = schedule.isAgreed(period, now);
        if ((stored || !agreed) && !steps.consent().isGiven(console, question(planned, copies, agreed))) {
            return Action.NOTHING;
        }
        steps.stopWorker();
        schedule.agreeTo(period);
        Forgotten done = expiry.run(until, console.progress());
        steps.tell(
                ForgetView.of(done, planned, steps.remotes(), List.of()).with(copies),
                () -> tell(done, copies, schedule));
        steps.takeBack();
        if (done.rows() > 0) {
            CheckpointCommand.linkAndEmbed(steps.engine(), console);
        }
        return Action.DONE;
    }

    private void list(ErasurePreview planned, Instant until, boolean whole) {
        if (planned.extent().rows() == 0) {
            console.print("No talk is older than " + period + " in this ledger.");
            return;
        }
        console.print("rekal.keep is " + period + ", so talk up to " + console.dateTime(until) + " expires:");
        new ForgetText(console).list(planned, whole, true);
        if (planned.turnsWithoutNotes() > 0) {
            console.print(
                    console.pasteable()
                            .within(
                                    "No notes have been written for " + Text.grouped(planned.turnsWithoutNotes())
                                            + " of these "
                                            + Text.count(planned.extent().turns(), "turn")
                                            + ", so none of their words will stay. For your own sessions, run 'rekal notes --write' first."));
        }
    }

    private void list(List<ExpiringCopy> copies) {
        if (copies.isEmpty()) {
            return;
        }
        console.print("Talk that is older than " + period + " expires in the copies of these clones, which are gone:");
        TextTable table = new TextTable();
        copies.forEach(copy -> table.add(
                "",
                Ulid.shorten(copy.id()),
                Text.count(copy.turns(), "turn") + " of " + Text.count(copy.sessions(), "session"),
                Text.oneLine(requireNonNullElse(copy.repository(), "an unknown place"))));
        table.lines().forEach(console::print);
    }

    private String question(ErasurePreview planned, List<ExpiringCopy> copies, boolean agreed) {
        String unasked = "talk older than " + period + " expire from now on without asking";
        String loss = loss(planned.extent(), copies);
        if (loss.isEmpty()) {
            return "Let " + unasked + "? Its notes will stay.";
        }
        return "Let " + loss + " expire" + (agreed ? "" : ", and let " + unasked) + "? This cannot be undone.";
    }

    /** Empty if nothing loses text. */
    private static String loss(Forgotten inLedger, List<ExpiringCopy> copies) {
        List<String> parts = new ArrayList<>();
        if (inLedger.rows() > 0) {
            parts.add(ForgetText.extent(inLedger));
        }
        if (!copies.isEmpty()) {
            parts.add("text in "
                    + Text.count(copies.stream().mapToInt(ExpiringCopy::turns).sum(), "turn") + " kept from "
                    + Text.count(copies.size(), "gone clone"));
        }
        return String.join(", and ", parts);
    }

    private void tell(Forgotten done, List<ExpiringCopy> copies, ExpirySchedule schedule) {
        String loss = loss(done, copies);
        if (!loss.isEmpty()) {
            console.print("Expired " + loss + ". The agents' own transcripts are not touched.");
        }
        if (schedule.isPaused()) {
            console.print("Nothing expires by itself while it is in doubt which policy you have accepted.");
            return;
        }
        console.print(
                console.pasteable()
                        .within(
                                settings.background()
                                        ? "From now on the worker expires talk that is older than " + period + "."
                                        : "With rekal.background false nothing expires by itself. 'rekal status' says when to run this again."));
    }
}
