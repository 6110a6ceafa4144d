package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.log.LogEntry;
import rekal.index.link.Evidence;

/** The JSON of {@code log}. */
public record LogView(List<Commit> checkpoints) {
    record Commit(
            @Nullable String id,
            String gitSha,
            @Nullable String subject,
            @Nullable String gitBranch,
            @Nullable String userEmail,
            @Nullable String ts,
            List<Part> sessions) {}

    record Part(
            String sessionId,
            String nativeId,
            String source,
            String title,
            List<String> evidence,
            @Nullable Integer firstTurn,
            @Nullable Integer lastTurn) {}

    public static LogView of(List<LogEntry> entries) {
        return new LogView(entries.stream().map(LogView::commit).toList());
    }

    private static Commit commit(LogEntry entry) {
        return new Commit(
                entry.checkpointId(),
                entry.sha(),
                entry.subject(),
                entry.branch(),
                entry.author(),
                JsonTimes.of(entry.time()),
                entry.sessions().stream().map(LogView::part).toList());
    }

    private static Part part(LogEntry.Part part) {
        return new Part(
                part.sessionId(),
                part.nativeId(),
                part.source(),
                part.title(),
                part.evidence().stream().map(Evidence::label).toList(),
                part.firstTurn(),
                part.lastTurn());
    }
}
