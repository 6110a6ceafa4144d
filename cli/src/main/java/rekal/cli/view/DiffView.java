package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.snapshot.Difference;

/** The JSON of {@code diff}. */
public record DiffView(Point from, Point to, List<Said> sessions, String patch) {
    record Point(String kind, String id, @Nullable String ts) {}

    record Said(String sessionId, String title, List<TurnView> turns) {}

    public static DiffView of(Difference difference) {
        return new DiffView(
                point(difference.from()),
                point(difference.to()),
                difference.sessions().stream().map(DiffView::said).toList(),
                difference.patch());
    }

    private static Point point(Difference.Point point) {
        return new Point(point.kind(), point.id(), JsonTimes.of(point.time()));
    }

    private static Said said(Difference.Said said) {
        return new Said(
                said.session().id(),
                said.session().title(),
                said.turns().stream().map(TurnView::of).toList());
    }
}
