package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Ulid;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;
import rekal.capture.session.ToolUse;

/**
 * Transcripts that another tool kept on teammates' machines. They are stored as a sync stores a teammate's rows, so this clone never
 * shares them. They are read with the store unlocked, and written whenever a batch is full; {@link #flush} writes the rest.
 */
public final class TeamImport {
    /**
     * What the tool tells of a transcript.
     *
     * @param hash changes whenever the transcript does
     * @param isFile whether the repository has or had a file at a path from its root
     */
    public record Origin(String hash, @Nullable String author, Predicate<String> isFile) {}

    private record Reading(List<Event> events, String fileHash) implements BatchBuilder.Input {
        @Override
        public Optional<FileState> state(boolean complete) {
            return Optional.empty();
        }

        Stream<SessionRef> sessions() {
            return events.stream()
                    .filter(Event.Keyed.class::isInstance)
                    .map(event -> ((Event.Keyed) event).session())
                    .distinct();
        }
    }

    /** Past so many characters, what has been read is written. */
    private static final long BATCH_WEIGHT = 4 << 20;

    private final CaptureContext capture;
    private final String tool;
    private final String forgotten;
    private final Consumer<Consumer<Ledger>> writing;
    private final Set<String> storedHashes = new HashSet<>();
    private final List<Reading> unwritten = new ArrayList<>();
    private final Set<String> grown = new HashSet<>();
    private long weight;
    private long turns;
    private int damaged;

    /**
     * Starts an import.
     *
     * @param tool stands in the ledger where a teammate's clone would
     * @param writing runs some work on the ledger, under the store's lock
     */
    public TeamImport(
            Repository repository,
            List<? extends AgentReader> agents,
            String tool,
            Consumer<Consumer<Ledger>> writing) {
        this.tool = tool;
        this.writing = writing;
        forgotten = stampOfForgotten(repository);
        capture = CaptureContext.of(repository, agents);
        writing.accept(ledger ->
                storedHashes.addAll(new SessionNames(ledger).fileHashes().values()));
    }

    /** Whether a session was first read from the transcript with this {@link Origin#hash}, which then need not be read again. */
    public boolean has(String hash) {
        return storedHashes.contains(hash);
    }

    /** Reads one transcript, and keeps all of it or, if that fails, nothing. Returns a sentence for each part that was left out. */
    public List<String> read(ImportFile input, FileImport.Format format, Origin origin) throws IOException {
        EventCollector collected = new EventCollector(capture.scrubber());
        List<String> launches = new ArrayList<>();
        format.read(input, event -> {
            if (event instanceof Event.Launch launch) {
                launches.add(capture.scrubber().text(launch.folder()));
            }
            // Its commands ran in folders of that machine, which say nothing here.
            collected.accept(
                    event instanceof Event.ToolCall call ? with(call, call.use().in("")) : event);
        });
        Reading reading =
                new Reading(moved(WriterSessions.without(collected.events()), launches, origin), origin.hash());
        String author = origin.author();
        if (author != null) {
            reading.sessions().toList().stream()
                    .flatMap(session -> Stream.ofNullable(capture.scrubber().scrub(new Event.Author(session, author))))
                    .forEach(reading.events()::add);
        }
        unwritten.add(reading);
        weight += collected.weight();
        damaged += input.losses().damaged();
        return Stream.concat(
                        input.losses().warnings().stream(),
                        Position.START.noting(collected.exceeded()).lossesSince(Position.START, "it").stream())
                .distinct()
                .map(capture.scrubber()::text)
                .toList();
    }

    /** With the paths that its files have here. */
    private List<Event> moved(List<Event> events, List<String> launches, Origin origin) {
        Set<String> paths = events.stream()
                .flatMap(event -> Stream.ofNullable(
                        event instanceof Event.ToolCall call ? call.use().path() : null))
                .collect(Collectors.toSet());
        ForeignRoots roots = new ForeignRoots(launches, paths, origin.isFile());
        return events.stream()
                .map(event -> event instanceof Event.ToolCall call ? moved(call, roots) : event)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private Event moved(Event.ToolCall call, ForeignRoots roots) {
        ToolUse use = call.use();
        return Optional.ofNullable(use.path())
                .flatMap(roots::within)
                // The places know the folders in which agents make worktrees of their own.
                .map(path -> capture.places().relative(capture.repository().root() + "/" + path, Instant.now()))
                .filter(path -> !path.startsWith("/"))
                .map(path -> with(call, new ToolUse(use.tool(), path, use.command(), use.edit(), use.written())))
                .orElse(call);
    }

    private static Event.ToolCall with(Event.ToolCall call, ToolUse use) {
        return new Event.ToolCall(call.session(), call.key(), call.call(), call.time(), call.branch(), use);
    }

    /** Writes what has been read, if that fills a batch. */
    public void flushIfFull() {
        if (weight > BATCH_WEIGHT) {
            flush();
        }
    }

    /** Writes what has been read. */
    public void flush() {
        if (!unwritten.isEmpty()) {
            writing.accept(this::write);
        }
        unwritten.clear();
        weight = 0;
    }

    private static String stampOfForgotten(Repository repository) {
        return ForgottenSecrets.of(repository).stamp()
                + new ForgottenRecords(repository.environment().home()).stamp();
    }

    private void write(Ledger ledger) {
        // The store is unlocked between batches, and this one was redacted by what was known at the start.
        if (!forgotten.equals(stampOfForgotten(capture.repository()))) {
            throw new RekalException("something was forgotten during the import. Import again to add the rest.");
        }
        LedgerCounts counts = new LedgerCounts(ledger);
        long before = counts.turns();
        dropHeld(ledger);
        // With no email, a session whose author is unknown does not become this user's.
        BatchBuilder.Context context = new BatchBuilder.Context(
                ledger,
                capture.scrubber(),
                new CheckpointBuilder(capture.repository(), List.of(), capture.scrubber(), null),
                new Ulid(),
                null,
                Instant.now(),
                grown,
                new LinkedHashMap<>());
        BatchBuilder.build(context, unwritten).from(tool, 0).commit(ledger, "sync", context.now());
        turns += counts.turns() - before;
        ledger.trim();
    }

    /**
     * Leaves alone the families that came, or went on, another way. Turns added to one captured here could never be shared, and those added to a
     * teammate's would fill its gaps out of order.
     */
    private void dropHeld(Ledger ledger) {
        Set<String> held = new SessionNames(ledger)
                .familiesNotFrom(
                        tool,
                        unwritten.stream()
                                .flatMap(Reading::sessions)
                                .map(session -> requireNonNullElse(session.parentId(), session.nativeId()))
                                .toList());
        for (Reading reading : unwritten) {
            reading.events().removeIf(event -> switch (event) {
                case Event.Keyed keyed -> held.contains(keyed.session().family());
                case Event.Title title -> held.contains(title.session().family());
                case Event.LivePath path -> held.contains(path.session().family());
                // It names a turn, which may be of any session.
                case Event.LeafTitle _ -> true;
                default -> false;
            });
        }
    }

    /** What has been written so far. */
    public Imported outcome() {
        return new Imported(tool, grown.size(), turns, damaged);
    }
}
