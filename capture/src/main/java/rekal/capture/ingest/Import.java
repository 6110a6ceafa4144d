package rekal.capture.ingest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.git.Repository;
import rekal.capture.imports.Formats;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.reader.Upload;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;
import rekal.capture.session.Titles;
import rekal.capture.session.ToolUse;

/** One file from anywhere. It is read and redacted first, so that the store need be locked only to {@link #write} it. */
public final class Import implements BatchBuilder.Input {
    private final Surroundings surroundings;
    private final Upload upload;
    private final Collected collected;
    private final String format;
    private String elsewhere = "";

    public Import(Repository repository, Upload upload) throws IOException {
        this.upload = upload;
        surroundings = Surroundings.of(repository);
        collected = new Collected(surroundings.scrubber());
        format = Formats.read(upload, Agents.ALL, this::take);
        if (events().stream().noneMatch(event -> event instanceof Event.Turn || event instanceof Event.ToolCall)) {
            throw new IOException("it is in " + format + "'s format, but has no turns or tool calls");
        }
    }

    /** A conversation from another machine was about this repository, at the path that it had there. */
    private void take(Event event) {
        if (event instanceof Event.Launch launch) {
            boolean here = surroundings.places().relation(launch.folder(), Instant.EPOCH) != Places.Relation.ELSEWHERE;
            elsewhere = here || launch.folder().isEmpty() ? "" : launch.folder() + "/";
        }
        if (event instanceof Event.ToolCall call
                && call.use().path() != null
                && call.use().path().startsWith(elsewhere)) {
            ToolUse use = call.use();
            collected.accept(new Event.ToolCall(
                    call.session(),
                    call.key(),
                    call.call(),
                    call.time(),
                    call.branch(),
                    new ToolUse(
                            use.tool(),
                            call.use().path().substring(elsewhere.length()),
                            use.command(),
                            use.edit(),
                            use.written())));
        } else {
            collected.accept(event);
        }
    }

    /** Adds what the ledger lacks, in one batch. */
    public Imported write(Ledger ledger) {
        String count = "SELECT count(*) FROM turn_records WHERE revision = 0";
        long before = ledger.number(count);
        dropCaptured(ledger);
        BatchBuilder.Context context = surroundings.context(ledger, List.of(), Instant.now(), new HashSet<>());
        BatchBuilder.build(context, List.of(this)).commit(ledger, "import", context.now());
        return new Imported(format, context.grownSessions().size(), ledger.number(count) - before, upload.damaged());
    }

    /** Another tool's copy of a session has other keys than its transcript, but the same words at the same times. */
    private void dropCaptured(Ledger ledger) {
        Map<SessionRef, List<Event.Turn>> sessions = events().stream()
                .filter(Event.Turn.class::isInstance)
                .map(Event.Turn.class::cast)
                .filter(turn -> turn.session().source().equals(Formats.SOURCE) && turn.time() != null)
                .collect(Collectors.groupingBy(Event.Turn::session));
        if (sessions.isEmpty()) {
            return;
        }
        Set<String> captured = new HashSet<>();
        ledger.forEach(
                "SELECT epoch_ms(ts), left(content, 80) FROM turn_records WHERE session_id IN (SELECT id FROM session_records WHERE source <> ?)",
                row -> captured.add(likeness(row.number(1), row.text(2))),
                Formats.SOURCE);
        sessions.values()
                .removeIf(turns -> turns.stream()
                                        .filter(turn -> captured.contains(likeness(
                                                requireNonNull(turn.time()).toEpochMilli(), turn.text())))
                                        .count()
                                * 2
                        <= turns.size());
        events().removeIf(event -> event instanceof Event.Keyed keyed && sessions.containsKey(keyed.session()));
    }

    private static String likeness(long millis, String text) {
        return millis / 1000 + " " + Titles.cut(text, 40);
    }

    @Override
    public List<Event> events() {
        return collected.events();
    }

    @Override
    public String fileHash() {
        return upload.hash();
    }

    @Override
    public Optional<FileState> state(boolean complete) {
        return Optional.empty();
    }
}
