package rekal.engine.hook;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.capture.AsyncTask;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Settings;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ulid;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;
import rekal.capture.session.ToolUse;
import rekal.capture.text.RecordTag;
import rekal.capture.text.Terminal;
import rekal.capture.text.Tokens;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.setup.HookScript;
import rekal.search.recall.Reminder;

/** Answers one event of an agent's hook. */
public record HookAnswers(Engine engine) {
    private static final int TOKENS = 150;
    private static final int TOKENS_AFTER_COMPACTION = 400;

    /** The tag, the words around a reminder, and the command to read on. */
    private static final int FRAME_TOKENS = 60;

    private static final int USUAL_SECONDS = 2;

    private record Recalled(RecallHistory.Trigger trigger, Reminder reminder) {}

    /** What to print. Empty for silence, which is the usual answer. */
    public Optional<String> to(String agent, String input) {
        engine.requireLedger();
        HookDialect dialect = Agents.named(agent)
                .flatMap(Agent::hooks)
                .orElseThrow(() -> new RekalException("rekal has no hooks for '" + agent + "'."));
        Json given = JsonText.parse(input);
        if (!given.isObject()) {
            throw new RekalException("a hook's event must be a JSON object on stdin.");
        }
        HookEvent event =
                dialect.read(given, engine.repository().environment().folder().toString());
        RecallLog log = new RecallLog(engine.store());
        log.fired(agent);
        Settings settings = engine.repository().settings();
        if (event.occasion() instanceof HookEvent.Paused && settings.enabled()) {
            askForCapture(settings);
        }
        if (settings.background() && !engine.inWorker()) {
            new HookScript(engine.store()).wake(engine.repository().environment());
            return Optional.empty();
        }
        // Without the session's id, rekal could not keep from repeating itself.
        if (settings.recall() == Settings.Recall.OFF || event.session().isEmpty()) {
            return Optional.empty();
        }
        return AsyncTask.start(() -> recall(event, log))
                .resultWithin(deadline())
                .flatMap(recalled -> recalled)
                .filter(recalled -> log.claim(agent, event.session(), recalled.trigger(), recalled.reminder()))
                .map(recalled -> dialect.answer(given, framed(recalled)));
    }

    private void askForCapture(Settings settings) {
        if (settings.background()) {
            new CommitQueue(engine.store()).askForCapture(engine.repository());
        } else {
            new Checkpointer(engine.repository()).ifEnabled("watch", Progress.NONE);
        }
    }

    private Optional<Recalled> recall(HookEvent event, RecallLog log) {
        ReadView view = engine.read(ReadView.Wait.NEVER, Progress.NONE, _ -> {});
        ReminderLookup reminders = new ReminderLookup(view, event.session());
        return switch (event.occasion()) {
            case HookEvent.Failed failure ->
                reminders.ofFailure(failure).map(reminder -> new Recalled(RecallHistory.Trigger.FAILURE, reminder));
            case HookEvent.Edited(List<ToolUse> edits) ->
                reminders.ofEdits(edits).stream().findFirst().map(reminder -> new Recalled(RecallHistory.Trigger.EDIT, reminder));
            case HookEvent.Compacted _ -> {
                view.captureNewTurns("watch");
                yield reminders
                        .ofItself(TOKENS_AFTER_COMPACTION - FRAME_TOKENS)
                        .map(reminder -> new Recalled(RecallHistory.Trigger.COMPACTION, reminder));
            }
            case HookEvent.Started _ -> {
                log.dropOld();
                yield reminders.ofTheBranch().map(reminder -> new Recalled(RecallHistory.Trigger.BRANCH, reminder));
            }
            case HookEvent.Paused _, HookEvent.Other _ -> Optional.empty();
        };
    }

    private Duration deadline() {
        return Duration.ofSeconds(engine.repository()
                .environment()
                .variable("REKAL_HOOK_SECONDS")
                .filter(seconds -> seconds.matches("\\d{1,4}"))
                .map(Integer::parseInt)
                .orElse(USUAL_SECONDS));
    }

    /** It goes to the agent's provider unasked, so it is redacted by today's rules. */
    private String framed(Recalled recalled) {
        Reminder reminder = recalled.reminder();
        String readOn = "\nRead on: rekal show " + Ulid.shorten(reminder.sessionId()) + " --turn " + reminder.turn();
        int room = (recalled.trigger() == RecallHistory.Trigger.COMPACTION ? TOKENS_AFTER_COMPACTION : TOKENS)
                        * Tokens.CHARACTERS
                - RecordTag.briefly(readOn).length()
                - 2;
        String text =
                Terminal.safe(Redactor.of(engine.repository()).redact(OwnOutput.RECALLED + " " + reminder.text()));
        return RecordTag.briefly((text.length() <= room ? text : Titles.cut(text, room) + "…") + readOn);
    }
}
