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
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.SessionEnd;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.SessionRef;

/** The sessions that one batch touches: those that the ledger has, and those that the batch starts. */
final class BatchSessions {
    private final Ledger ledger;
    private final Scrubber scrubber;
    private final Ulid ids;
    private final Map<String, String> idsByIdentity = new HashMap<>();
    private final Map<String, OpenSession> open = new LinkedHashMap<>();
    private final Set<String> shortIds = new HashSet<>();
    private final Set<String> fileHashes = new HashSet<>();
    private boolean knowsAll;
    private boolean anyStarted;

    BatchSessions(Ledger ledger, Scrubber scrubber, Ulid ids, Collection<SessionRef> sessions) {
        this.ledger = ledger;
        this.scrubber = scrubber;
        this.ids = ids;
        Map<String, String> stored = new SessionNames(ledger)
                .byIdentity(sessions.stream()
                        .map(session -> asStored(session).nativeId())
                        .toList());
        for (SessionRef session : sessions) {
            SessionRef scrubbed = asStored(session);
            String id = stored.get(scrubbed.identity());
            // An earlier reader may have taken a subagent's session for a person's.
            if (id == null && !scrubbed.nativeId().equals(scrubbed.parentId())) {
                id = stored.get(SessionRef.identity(scrubbed.source(), scrubbed.nativeId(), null));
            }
            if (id != null) {
                idsByIdentity.put(session.identity(), id);
            }
        }
        SessionEnd.of(ledger, idsByIdentity.values())
                .forEach((id, end) -> open.put(id, new OpenSession(id, end, ledger)));
    }

    /** A session's reference as it is stored. That differs from the given one only if redaction matches its id. */
    private SessionRef asStored(SessionRef session) {
        return new SessionRef(
                session.source(),
                scrubber.text(session.nativeId()),
                scrubber.name(session.parentId()),
                session.headless());
    }

    @Nullable
    OpenSession find(SessionRef session) {
        return open.get(idsByIdentity.get(session.identity()));
    }

    OpenSession byId(String id) {
        return open.computeIfAbsent(
                id,
                _ -> new OpenSession(
                        id, requireNonNull(SessionEnd.of(ledger, List.of(id)).get(id)), ledger));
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
        batch.add(NewRows.session(id, asStored(session), fileHash, email, branch, time, now));
        fileHashes.add(fileHash);
        idsByIdentity.put(session.identity(), id);
        OpenSession started = new OpenSession(id, SessionEnd.empty(), ledger);
        open.put(id, started);
        anyStarted = true;
        return started;
    }

    private void loadAll() {
        if (!knowsAll) {
            knowsAll = true;
            new SessionNames(ledger).fileHashes().forEach((id, hash) -> {
                shortIds.add(Ulid.shorten(id));
                fileHashes.add(hash);
            });
        }
    }

    /** Whether the batch has started a session. */
    boolean anyStarted() {
        return anyStarted;
    }

    void saveTitles(Batch batch) {
        open.values().forEach(session -> session.saveTitles(batch));
    }
}
