package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Failures;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.Ulid;
import rekal.capture.reader.KeptOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Written;

/** Turns readings into the rows of one batch, leaving out every record that the ledger has. */
final class BatchBuilder {
    /** The events of one file. */
    interface Input {
        List<Event> events();

        /** Empty if the file could not be read to its end. */
        String fileHash();

        /** What to remember of the file; {@code complete} says whether every event found its session. */
        Optional<FileState> state(boolean complete);

        /** Whether it is an agent's own transcript as it is now. */
        default boolean isCurrent() {
            return false;
        }

        /** Whether the file is told again from its start, though an earlier reading had passed that. */
        default boolean isRetold() {
            return !events().isEmpty() && events().getFirst() instanceof Event.StartOver;
        }

        /** Whether its events begin at the file's start. */
        default boolean isFromTheStart() {
            return true;
        }

        /** Where an earlier release had stopped, if the file is read again because today's readers see more. */
        default Optional<FileState> outdatedState() {
            return Optional.empty();
        }
    }

    /** What the batches of one capture share. Titles wait here until the session that holds their record is known. */
    record Context(
            Ledger ledger,
            Scrubber scrubber,
            CheckpointBuilder checkpoints,
            Ulid ids,
            @Nullable String email,
            Instant now,
            Set<String> grownSessions,
            Map<UUID, String> leafTitles) {}

    private final Context context;
    private final Batch batch = new Batch();
    private final Map<SessionRef, String> authors = new HashMap<>();
    private final Set<UUID> onlyInOrder = new HashSet<>();
    private final List<Event.Diagnostics> diagnosed = new ArrayList<>();
    private final Map<Failures.Call, String> commands = new HashMap<>();
    private final Map<UUID, String> lateOutputs = new HashMap<>();

    /** By key, the stored turn that a missed call or result followed. */
    private final Map<UUID, Integer> missedAfter = new HashMap<>();

    private final List<Rewinding.Told> paths = new ArrayList<>();
    private final CopiedTurns copies;
    private final KnownRecords known;
    private final BatchSessions sessions;

    private BatchBuilder(Context context, List<? extends Input> readings) {
        this.context = context;
        List<UUID> keys = new ArrayList<>();
        Set<SessionRef> named = new HashSet<>();
        for (Input reading : readings) {
            for (Event event : reading.events()) {
                switch (event) {
                    case Event.Keyed keyed -> {
                        keys.add(keyed.key());
                        named.add(keyed.session());
                        if (keyed instanceof Event.ToolResult result && result.outcome() != Outcome.OK) {
                            keys.add(correctionKey(result));
                        }
                    }
                    case Event.Title title -> named.add(title.session());
                    case Event.LeafTitle title -> context.leafTitles().put(title.leaf(), title.text());
                    case Event.Author author -> authors.put(author.session(), author.email());
                    case Event.OnlyInOrder mark -> onlyInOrder.add(mark.key());
                    case Event.LateOutput late -> lateOutputs.put(late.result(), late.output());
                    case Event.LivePath path -> named.add(path.session());
                    case Event.Retelling retelling -> {
                        keys.add(retelling.key());
                        named.add(retelling.session());
                    }
                    case Event.Launch _, Event.StartOver _, Event.CopyOf _, Event.Fork _, Event.Origin _ -> {}
                }
            }
        }
        keys.addAll(context.leafTitles().keySet());
        known = new KnownRecords(context.ledger(), keys);
        sessions = new BatchSessions(context.ledger(), context.scrubber(), context.ids(), named);
        copies = new CopiedTurns(context.ledger(), readings, known, sessions, onlyInOrder);
    }

    static Batch build(Context context, List<? extends Input> readings) {
        BatchBuilder builder = new BatchBuilder(context, readings);
        builder.copies.originalsFirst().forEach(builder::add);
        builder.followPaths();
        if (builder.sessions.anyStarted()) {
            builder.copies.replaceStored(builder.batch);
        }
        builder.placeDiagnostics();
        builder.placeLeafTitles();
        builder.sessions.saveTitles(builder.batch);
        context.checkpoints().save(builder.batch, context.ids());
        builder.batch.leaveOut(context.scrubber().forgotten(), context.ledger());
        return builder.batch;
    }

    private void add(Input reading) {
        List<Event> events = copies.withoutCopies(reading);
        events.replaceAll(this::corrected);
        int lastKnown = lastKnownTurn(events);
        startSessions(events, reading.fileHash());
        ForgottenHere forgotten = context.scrubber().forgotten();
        if (lastKnown >= 0) {
            events = new LostExchanges(context.ledger(), known, forgotten, onlyInOrder).keepOut(events, reading);
        }
        if (reading.isRetold()) {
            events =
                    new MissedTurns(context.ledger(), known, sessions, forgotten, onlyInOrder).place(events, lastKnown);
            startSessions(events.stream().filter(MissedTurns::isMoved).toList(), "");
        }
        if (lastKnown >= 0) {
            MissedCalls.Placed placed =
                    new MissedCalls(context.ledger(), known, sessions, onlyInOrder).place(events, lastKnown, reading);
            events = placed.events();
            missedAfter.putAll(placed.turns());
        }
        boolean complete = true;
        for (int at = 0; at < events.size(); at++) {
            Event event = events.get(at);
            if (event instanceof Event.LivePath path) {
                paths.add(new Rewinding.Told(path, reading.isCurrent(), reading.isRetold()));
            } else if (event instanceof Event.Title title) {
                complete &= addTitle(title, reading.isRetold());
            } else if (reading.isRetold() && event instanceof Event.Turn turn && mayRetellALoss(turn)) {
                complete &= add(new Event.Repeat(turn.session(), turn.key()));
            } else if (at > lastKnown || !isOutOfOrder(event)) {
                complete &= add(event);
            }
        }
        reading.state(complete).ifPresent(batch::put);
    }

    /** A failure that an earlier reader stored as a success gets a second row. Of a call's outcomes, the worse counts. */
    private Event corrected(Event event) {
        return event instanceof Event.ToolResult result
                        && result.outcome() != Outcome.OK
                        && known.isSuccess(result.key())
                        && isOpen(result.session(), session -> session.id().equals(known.sessionOf(result.key())))
                ? new Event.ToolResult(
                        result.session(),
                        correctionKey(result),
                        result.call(),
                        result.time(),
                        result.outcome(),
                        result.error(),
                        List.of(),
                        Written.NOTHING)
                : event;
    }

    private static UUID correctionKey(Event.ToolResult result) {
        return Hashes.key(result.key().toString(), "corrected");
    }

    /** A summary retells all turns before it, so had it been stored in time, it would have gone with any of them. */
    private boolean mayRetellALoss(Event.Turn turn) {
        return turn.role() == Role.SUMMARY
                && known.sessionOf(turn.key()) == null
                && isOpen(
                        turn.session(),
                        session -> session.hasLostATurn(context.scrubber().forgotten()));
    }

    private boolean isOpen(SessionRef key, Predicate<OpenSession> and) {
        OpenSession session = sessions.find(key);
        return session != null && and.test(session);
    }

    /** See {@link Event.OnlyInOrder}. */
    private boolean isOutOfOrder(Event event) {
        return event instanceof Event.Keyed keyed
                && onlyInOrder.contains(keyed.key())
                && known.sessionOf(keyed.key()) == null
                && !(event instanceof Event.Repeat)
                && !missedAfter.containsKey(keyed.key())
                && !MissedTurns.isMoved(event);
    }

    /** Call it after every reading was added: an event may name a session that only a later reading starts. */
    private void followPaths() {
        Map<OpenSession, List<Rewinding.Told>> bySession = new LinkedHashMap<>();
        for (Rewinding.Told told : paths) {
            OpenSession session = sessions.find(told.path().session());
            if (session != null) {
                bySession.computeIfAbsent(session, _ -> new ArrayList<>()).add(told);
            }
        }
        bySession.forEach((session, told) -> Rewinding.apply(session, told, batch));
    }

    /** The place of the last turn that the ledger has; else -1. */
    private int lastKnownTurn(List<Event> events) {
        int at = events.size() - 1;
        while (at >= 0 && !(events.get(at) instanceof Event.Turn turn && known.sessionOf(turn.key()) != null)) {
            at--;
        }
        return at;
    }

    /** A session exists from its first new turn or tool call. */
    private void startSessions(List<Event> events, String fileHash) {
        boolean checked = fileHash.isEmpty();
        for (Event event : events) {
            if ((event instanceof Event.Turn || event instanceof Event.ToolCall)
                    && event instanceof Event.Keyed keyed
                    && known.sessionOf(keyed.key()) == null
                    && sessions.find(keyed.session()) == null) {
                if (!checked && sessions.hasContent(fileHash)) {
                    return;
                }
                checked = true;
                String branch = event instanceof Event.Turn turn ? turn.branch() : ((Event.ToolCall) event).branch();
                Instant time = event instanceof Event.Turn turn ? turn.time() : ((Event.ToolCall) event).time();
                sessions.start(
                        keyed.session(),
                        fileHash,
                        authors.getOrDefault(keyed.session(), context.email()),
                        branch,
                        time,
                        context.now(),
                        batch);
            }
        }
    }

    /** Returns false if it had no session to go to. A name that the person has just given counts also after a loss. */
    private boolean addTitle(Event.Title title, boolean mayBeOld) {
        OpenSession session = sessions.find(title.session());
        if (session == null) {
            return false;
        }
        if (title.kind() == TitleKind.CUSTOM && !mayBeOld) {
            session.title(title.kind(), title.text());
        } else {
            session.titleUnlessATurnIsLost(
                    title.kind(), title.text(), context.scrubber().forgotten());
        }
        return true;
    }

    /** Returns false if the event was new and had no session to go to. */
    private boolean add(Event event) {
        if (!(event instanceof Event.Keyed keyed)) {
            return true;
        }
        if (keyed instanceof Event.Diagnostics failure) {
            diagnosed.add(failure);
            return true;
        }
        OpenSession session = sessions.find(keyed.session());
        String holder = known.sessionOf(keyed.key());
        if (holder != null) {
            KnownRecords.Turn stored = known.turn(keyed.key());
            if (session != null && stored != null && stored.content().equals(Redactor.NOT_SHARED)) {
                session.fill(stored.index());
            }
            revise(keyed, holder, session != null && session.id().equals(holder));
        } else if (session != null) {
            known.add(keyed.key(), session.id());
            append(keyed, session);
        }
        return holder != null || session != null;
    }

    private void append(Event.Keyed event, OpenSession session) {
        int after = missedAfter.getOrDefault(event.key(), session.lastTurn());
        switch (event) {
            case Event.Turn turn -> {
                int index = session.add(turn);
                write(turn, new KnownRecords.Turn(newId(turn.time()), session.id(), index, turn.text(), 0));
                context.grownSessions().add(session.id());
                context.checkpoints().add(session.id(), turn.time(), index);
            }
            case Event.ToolCall call -> {
                batch.add(NewRows.call(newId(call.time()), session.id(), session.nextCall(), after, call));
                context.grownSessions().add(session.id());
                // A missed call is older than the commit at which it is found.
                if (!missedAfter.containsKey(call.key())) {
                    context.checkpoints().add(session.id(), call.time(), null);
                }
                if (call.use().command() != null) {
                    commands.put(
                            new Failures.Call(session.id(), call.call()),
                            call.use().command());
                }
            }
            case Event.ToolResult result -> {
                batch.add(NewRows.result(session.id(), withLateOutput(result, session.id())));
                result.commits().forEach(commit -> batch.add(NewRows.commit(session.id(), after, result, commit)));
            }
            case Event.Usage usage -> write(usage, session.id());
            case Event.Diagnostics _ -> {}
            case Event.Repeat repeat -> batch.add(NewRows.repeat(session.id(), repeat.key()));
        }
    }

    /** The ledger has only the start of a long command, so its output is treated as if the command had printed a file. */
    private Event.ToolResult withLateOutput(Event.ToolResult result, String sessionId) {
        String output = lateOutputs.get(result.key());
        if (output == null) {
            return result;
        }
        Failures.Call call = new Failures.Call(sessionId, result.call());
        String command = Optional.ofNullable(commands.get(call))
                .or(() -> new Failures(context.ledger()).commandOf(call))
                .filter(start -> start.length() < LedgerRow.COMMAND_PREFIX - 1)
                .orElse(KeptOutput.UNKNOWN_COMMAND);
        KeptOutput kept = context.scrubber().kept(command, output);
        diagnosed.add(new Event.Diagnostics(result, kept.diagnostics()));
        return result.withError(kept.error());
    }

    /** A known record adds a row only for a late fact: more tokens, or new words in its own session. */
    private void revise(Event.Keyed event, String holder, boolean sameSession) {
        KnownRecords.Turn stored = known.turn(event.key());
        long counted = known.outputTokens(event.key());
        // A copy's tokens are known, but were never counted.
        if (event instanceof Event.Usage usage && counted >= 0 && usage.output() > counted) {
            write(usage, holder);
        } else if (event instanceof Event.Turn turn
                && sameSession
                && stored != null
                && !stored.content().equals(turn.text())
                && !hasLostText(stored.content(), turn.text())) {
            write(turn, new KnownRecords.Turn(stored.id(), holder, stored.index(), turn.text(), stored.revision() + 1));
        }
    }

    /** A turn that came from another clone, or from an export, may have been forgotten there, or have expired. */
    private static boolean hasLostText(String stored, String read) {
        return stored.equals(Redactor.FORGOTTEN)
                || stored.equals(Redactor.EXPIRED)
                || (stored.contains(Redactor.MARK) && !read.contains(Redactor.MARK));
    }

    private void write(Event.Turn turn, KnownRecords.Turn row) {
        known.add(turn.key(), row);
        batch.add(NewRows.turn(new NewRows.TurnPlace(row.id(), row.sessionId(), row.index(), row.revision()), turn));
    }

    private void write(Event.Usage usage, String sessionId) {
        known.addUsage(usage.key(), sessionId, usage.output());
        batch.add(NewRows.usage(sessionId, usage));
    }

    /** Error lines are stored with their result, and only while the ledger has its command, or output could bring back what was forgotten. */
    private void placeDiagnostics() {
        Map<Failures.Call, Event.Diagnostics> fresh = new LinkedHashMap<>();
        for (Event.Diagnostics failure : diagnosed) {
            String holder = known.sessionOf(failure.result());
            if (holder != null && known.sessionOf(failure.key()) == null) {
                fresh.putIfAbsent(new Failures.Call(holder, failure.call()), failure);
            }
        }
        commands.putAll(new Failures(context.ledger())
                .undiagnosedCommands(fresh.keySet().stream()
                        .filter(call -> !commands.containsKey(call))
                        .toList()));
        fresh.forEach((call, failure) -> {
            if (commands.containsKey(call)) {
                NewRows.diagnostics(call.sessionId(), failure).forEach(batch::add);
            }
        });
    }

    private void placeLeafTitles() {
        context.leafTitles().entrySet().removeIf(title -> {
            String holder = known.sessionOf(title.getKey());
            if (holder != null) {
                sessions.byId(holder)
                        .titleUnlessATurnIsLost(
                                TitleKind.SUMMARY,
                                title.getValue(),
                                context.scrubber().forgotten());
            }
            return holder != null;
        });
    }

    private String newId(@Nullable Instant time) {
        return context.ids().at(requireNonNullElse(time, context.now()));
    }
}
