package rekal.capture.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.SessionRef;

/** The sessions that one batch touches: those that the ledger has, and those that the batch starts. */
final class SessionRoll {
    private final Ledger ledger;
    private final Scrubber scrubber;
    private final Ulid ids;
    private final Map<String, String> idsByIdentity = new HashMap<>();
    private final Map<String, OpenSession> open = new LinkedHashMap<>();
    private final Set<String> shortIds = new HashSet<>();
    private final Set<String> fileHashes = new HashSet<>();
    private boolean knowsAll;

    SessionRoll(Ledger ledger, Scrubber scrubber, Ulid ids, Collection<SessionRef> sessions) {
        this.ledger = ledger;
        this.scrubber = scrubber;
        this.ids = ids;
        Set<String> wanted = sessions.stream().map(this::identity).collect(Collectors.toSet());
        ledger.forEach(
                "SELECT id, source, native_id, parent_native_id FROM session_records WHERE native_id IN " + Ledger.LIST,
                row -> {
                    String identity = SessionRef.identity(row.text(2), row.text(3), row.textOrNull(4));
                    if (wanted.contains(identity)) {
                        idsByIdentity.put(identity, row.text(1));
                    }
                },
                Ledger.list(sessions.stream()
                        .map(session -> scrubber.text(session.nativeId()))
                        .toList()));
        open.putAll(OpenSession.load(ledger, idsByIdentity.values()));
        sessions.forEach(session ->
                idsByIdentity.computeIfAbsent(session.identity(), _ -> idsByIdentity.get(identity(session))));
    }

    /** As the ledger has it, which differs only if a pattern matches an id. */
    private String identity(SessionRef session) {
        return SessionRef.identity(
                session.source(), scrubber.text(session.nativeId()), scrubber.name(session.parentId()));
    }

    @Nullable
    OpenSession find(SessionRef session) {
        return open.get(idsByIdentity.get(session.identity()));
    }

    OpenSession byId(String id) {
        return open.computeIfAbsent(
                id, _ -> requireNonNull(OpenSession.load(ledger, List.of(id)).get(id)));
    }

    /** Whether some session was first captured from a file with exactly this content. */
    boolean hasContent(String fileHash) {
        loadAll();
        return fileHashes.contains(fileHash);
    }

    OpenSession start(
            SessionRef session,
            String fileHash,
            @Nullable String email,
            @Nullable String branch,
            @Nullable Instant time,
            Instant now,
            Batch batch) {
        loadAll();
        Instant idTime = requireNonNullElse(time, now);
        String id = ids.at(idTime);
        while (!shortIds.add(Ulid.shorten(id))) {
            idTime = idTime.plusMillis(1);
            id = ids.at(idTime);
        }
        String nativeId = scrubber.text(session.nativeId());
        batch.add(
                Table.SESSION_RECORDS,
                id,
                fileHash,
                session.source(),
                nativeId,
                scrubber.name(session.parentId()),
                session.isSubagent() || session.headless() ? "agent" : "human",
                session.isSubagent() ? nativeId : null,
                email,
                branch,
                time,
                now);
        fileHashes.add(fileHash);
        idsByIdentity.put(session.identity(), id);
        return open.computeIfAbsent(id, OpenSession::new);
    }

    private void loadAll() {
        if (!knowsAll) {
            knowsAll = true;
            ledger.forEach("SELECT id, session_hash FROM session_records", row -> {
                shortIds.add(Ulid.shorten(row.text(1)));
                fileHashes.add(row.text(2));
            });
        }
    }

    void saveTitles(Batch batch) {
        open.values().forEach(session -> session.saveTitles(batch));
    }
}
