package rekal.cli.view;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.search.why.FileBlame;

/** The JSON of {@code blame}. */
public record BlameView(String path, List<Line> lines, List<Session> sessions) {
    record Line(
            int line,
            String text,
            @Nullable String commit,
            @Nullable String sessionId,
            @Nullable Edit edit) {}

    record Edit(String sessionId, int turn) {}

    record Session(
            String sessionId,
            String nativeId,
            String source,
            @Nullable String author,
            String title,
            @Nullable String startedAt) {}

    public static BlameView of(FileBlame blame) {
        Map<String, Session> sessions = new LinkedHashMap<>();
        List<Line> lines = new ArrayList<>();
        for (FileBlame.Line line : blame.lines()) {
            FileBlame.Writer writer = line.writer();
            if (writer == null) {
                lines.add(new Line(line.number(), line.text(), line.commit(), null, null));
            } else {
                StoredSession session = writer.session();
                sessions.computeIfAbsent(
                        session.id(),
                        id -> new Session(
                                id,
                                session.nativeId(),
                                session.source(),
                                session.author(),
                                session.title(),
                                JsonTimes.of(session.startedAt())));
                lines.add(new Line(
                        line.number(),
                        line.text(),
                        line.commit(),
                        session.id(),
                        new Edit(writer.place().sessionId(), writer.place().turn())));
            }
        }
        return new BlameView(blame.path(), lines, List.copyOf(sessions.values()));
    }
}
