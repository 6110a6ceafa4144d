package rekal.cli.command;

import java.time.Instant;
import java.util.List;
import rekal.capture.RekalException;
import rekal.capture.git.Settings;
import rekal.capture.policy.Retention;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Integrity;
import rekal.engine.integrity.ErasurePreview;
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
        boolean stored = planned.extent().rows() > 0;
        if (!steps.json()) {
            list(planned, until, dryRun);
        }
        if (dryRun) {
            steps.tell(ForgetView.ofDryRun(planned), () -> {});
            return Action.DONE;
        }
        boolean agreed = schedule.isAgreed(period, now);
        if ((stored || !agreed) && !steps.consent().isGiven(console, question(planned, agreed))) {
            return Action.NOTHING;
        }
        steps.stopWorker();
        schedule.agreeTo(period);
        Forgotten done = expiry.run(until, console.progress());
        steps.tell(ForgetView.of(done, planned, steps.remotes(), List.of()), () -> tell(done));
        steps.takeBack();
        if (done.rows() > 0) {
            CheckpointCommand.linkAndEmbed(steps.engine(), console);
        }
        return Action.DONE;
    }

    private void list(ErasurePreview planned, Instant until, boolean whole) {
        if (planned.extent().rows() == 0) {
            console.print("No talk is older than " + period + ".");
            return;
        }
        console.print("rekal.keep is " + period + ", so talk up to " + console.dateTime(until) + " expires:");
        new ForgetText(console).list(planned, whole, true);
        if (planned.turnsWithoutNotes() > 0) {
            console.print(console.pasteable()
                    .within("No notes have been written for " + Text.grouped(planned.turnsWithoutNotes()) + " of these "
                            + Text.count(planned.extent().turns(), "turn")
                            + ", so none of their words will stay. For your own sessions, run 'rekal notes --write' first."));
        }
    }

    private String question(ErasurePreview planned, boolean agreed) {
        String unasked = "talk older than " + period + " expire from now on without asking";
        if (planned.extent().rows() == 0) {
            return "Let " + unasked + "? Its notes will stay.";
        }
        return "Let " + ForgetText.extent(planned.extent()) + " expire" + (agreed ? "" : ", and let " + unasked)
                + "? This cannot be undone.";
    }

    private void tell(Forgotten done) {
        if (done.rows() > 0) {
            console.print("Expired " + ForgetText.extent(done) + ". The agents' own transcripts are not touched.");
        }
        console.print(console.pasteable()
                .within(
                        settings.background()
                                ? "From now on the worker expires talk that is older than " + period + "."
                                : "With rekal.background false nothing expires by itself. 'rekal status' says when to run this again."));
    }
}
