package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.CodeStatus;
import rekal.index.link.Footprint;

/** A session, and what became of its code. */
record SessionView(
        String nativeId,
        String source,
        String title,
        @Nullable String author,
        String actor,
        @Nullable String branch,
        @Nullable String startedAt,
        @Nullable String capturedAt,
        List<String> commits,
        @Nullable CodeView code,
        int turnCount,
        int toolCallCount,
        List<String> files,
        @Nullable String parentSessionId) {
    record CodeView(String state, int written, int alive) {}

    static SessionView of(StoredSession session, Footprint footprint) {
        CodeStatus code = footprint.code();
        return new SessionView(
                session.nativeId(),
                session.source(),
                session.title(),
                session.author(),
                session.actor(),
                session.branch(),
                JsonTimes.of(session.startedAt()),
                JsonTimes.of(session.capturedAt()),
                footprint.commits().stream().map(Footprint.Made::sha).toList(),
                code == null ? null : new CodeView(code.state().label(), code.written(), code.alive()),
                session.turnCount(),
                session.toolCallCount(),
                session.files(),
                session.parentId());
    }
}
