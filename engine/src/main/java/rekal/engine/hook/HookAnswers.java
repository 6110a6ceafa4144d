package rekal.engine.hook;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.capture.AsyncTask;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;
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

    private static final Duration IN_WORKER = Duration.ofSeconds(2);

    /** A new process has yet to load its classes and open the index, often while the worker does the same. */
    private static final Duration IN_NEW_PROCESS = Duration.ofSeconds(6);

    /** What such a process may have used of the agent's time limit before it looks anything up. */
    private static final Duration STARTING = Duration.ofSeconds(1);

    private record Recalled(RecallHistory.Trigger trigger, Reminder reminder) {}

    /**
     * What to print. Empty for silence, which is the usual answer.
     *
     * @param owner the agent in whose settings the hook stands, which need not be the one that ran it
     */
    public Optional<String> to(String owner, String input) {
        engine.requireLedger();
        Json given = JsonText.parse(input.replaceFirst("^\uFEFF", ""));
        Agent agent = Agents.senderOf(given, owner)
                .filter(sender -> sender.hooks().isPresent())
                .orElseThrow(() -> new RekalException("rekal has no hooks for '" + owner + "'."));
        if (!given.isObject()) {
            throw new RekalException("a hook's event must be a JSON object on stdin.");
        }
        HookDialect dialect = agent.hooks().orElseThrow();
        HookEvent event =
                dialect.read(given, engine.repository().environment().folder().toString());
        RecallLog log = new RecallLog(engine.store());
        log.fired(agent.source());
        Settings settings = engine.repository().settings();
        if (event.occasion() instanceof HookEvent.Paused && settings.enabled()) {
            askForCapture(event, settings);
        }
        if (settings.background() && !engine.inWorker()) {
            // It answers the next hook. This one does not wait for it.
            new HookScript(engine.store()).wake(engine.repository().environment());
        }
        // Without the session's id, rekal could not keep from repeating itself.
        if (settings.recall() == Settings.Recall.OFF || event.session().isEmpty()) {
            return Optional.empty();
        }
        return AsyncTask.start(() -> recall(event, log))
                .resultWithin(deadline(dialect))
                .flatMap(recalled -> recalled)
                .filter(recalled -> log.claim(agent.source(), event.session(), recalled.trigger(), recalled.reminder()))
                .map(recalled -> dialect.answer(given, framed(recalled)));
    }

    private void askForCapture(HookEvent event, Settings settings) {
        Repository caller =
                workTrees().around(event.folder()).map(engine.repository()::in).orElse(engine.repository());
        if (settings.background()) {
            new CommitQueue(engine.store()).askForCapture(caller);
        } else {
            new Checkpointer(caller).ifEnabled("watch", Progress.NONE);
        }
    }

    private Optional<Recalled> recall(HookEvent event, RecallLog log) {
        return switch (event.occasion()) {
            case HookEvent.Failed failure ->
                ifAtWorkHere(event, reminders -> reminders.ofFailure(failure))
                        .map(reminder -> new Recalled(RecallHistory.Trigger.FAILURE, reminder));
            case HookEvent.Edited edited ->
                ofEdits(event, edited).map(reminder -> new Recalled(RecallHistory.Trigger.EDIT, reminder));
            case HookEvent.Compacted _ ->
                lookUp(rootOf(event), event, reminders -> {
                            reminders.view().captureNewTurns("watch");
                            return reminders.ofItself(TOKENS_AFTER_COMPACTION - FRAME_TOKENS);
                        })
                        .map(reminder -> new Recalled(RecallHistory.Trigger.COMPACTION, reminder));
            case HookEvent.Started _ -> {
                log.dropOld();
                yield ifAtWorkHere(event, ReminderLookup::ofTheBranch)
                        .map(reminder -> new Recalled(RecallHistory.Trigger.BRANCH, reminder));
            }
            case HookEvent.Paused _, HookEvent.Other _ -> Optional.empty();
        };
    }

    /** A file's own path tells its work tree, wherever the agent is. */
    private Optional<Reminder> ofEdits(HookEvent event, HookEvent.Edited edited) {
        return workTrees().byWorkTree(edited.edits()).entrySet().stream()
                .flatMap(tree ->
                        lookUp(tree.getKey(), event, reminders -> reminders.ofEdits(tree.getValue(), edited.made()))
                                .stream())
                .findFirst();
    }

    /** This repository's past says nothing about work in another. */
    private Optional<Reminder> ifAtWorkHere(HookEvent event, Function<ReminderLookup, Optional<Reminder>> lookup) {
        return workTrees().isInAnotherRepository(event.folder())
                ? Optional.empty()
                : lookUp(rootOf(event), event, lookup);
    }

    /** The work tree that the agent is in, or else the hook's own. */
    private Path rootOf(HookEvent event) {
        return workTrees().around(event.folder()).orElse(engine.repository().root());
    }

    private WorkTreeFinder workTrees() {
        return new WorkTreeFinder(engine.repository());
    }

    private Optional<Reminder> lookUp(Path root, HookEvent event, Function<ReminderLookup, Optional<Reminder>> lookup) {
        if (root.equals(engine.repository().root())) {
            return lookup.apply(remindersIn(engine, event));
        }
        try (Engine there =
                engine.in(engine.repository().environment().outsideGit().in(root))) {
            return lookup.apply(remindersIn(there, event));
        }
    }

    private static ReminderLookup remindersIn(Engine engine, HookEvent event) {
        return new ReminderLookup(engine.read(ReadView.Wait.NEVER, Progress.NONE, _ -> {}), event.session());
    }

    private Duration deadline(HookDialect dialect) {
        Duration usual = engine.inWorker()
                ? IN_WORKER
                : Collections.min(List.of(IN_NEW_PROCESS, dialect.timeLimit().minus(STARTING)));
        return engine.repository()
                .environment()
                .variable("REKAL_HOOK_SECONDS")
                .filter(seconds -> seconds.matches("\\d{1,4}"))
                .map(seconds -> Duration.ofSeconds(Integer.parseInt(seconds)))
                .orElse(usual);
    }

    /** It goes to the agent's provider unasked, so it is redacted by today's rules. */
    private String framed(Recalled recalled) {
        Reminder reminder = recalled.reminder();
        String readOn = "\nRead on: " + Reminder.commandFor(reminder.source(), reminder.turn());
        int room = (recalled.trigger() == RecallHistory.Trigger.COMPACTION ? TOKENS_AFTER_COMPACTION : TOKENS)
                        * Tokens.CHARACTERS
                - RecordTag.briefly(readOn).length()
                - 2;
        String text =
                Terminal.safe(Redactor.of(engine.repository()).redact(OwnOutput.RECALLED + " " + reminder.text()));
        return RecordTag.briefly((text.length() <= room ? text : Titles.cut(text, room) + "…") + readOn);
    }
}
