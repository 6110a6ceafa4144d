package rekal.engine.hook;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import rekal.capture.git.Settings;
import rekal.index.lucene.Facet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.RecallIndex;

/** The sessions that hooks draw on only if {@code rekal.recall} is {@code team}: those from another clone, or by another author. */
public final class TeamSessions {
    private TeamSessions() {}

    /** Their numbers. */
    public static Set<Integer> in(IndexSnapshot snapshot, Settings settings) throws IOException {
        Set<Integer> sessions = new HashSet<>(new RecallIndex(snapshot).synced());
        FixedBitSet byOthers = snapshot.sessionsWith(
                Facet.AUTHOR,
                author -> !author.equalsIgnoreCase(settings.email().orElse(author)));
        IntStream.range(0, byOthers.length()).filter(byOthers::get).forEach(sessions::add);
        return sessions;
    }
}
