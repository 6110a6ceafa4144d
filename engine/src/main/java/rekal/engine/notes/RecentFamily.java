package rekal.engine.notes;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.capture.git.Settings;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Hashes;
import rekal.engine.core.ReadView;
import rekal.index.link.LinkedCommit;
import rekal.index.lucene.Families;
import rekal.index.lucene.RecallIndex;

/**
 * One of this clone's families that has worked since some time, as far as the index and the links tell.
 *
 * @param ended when any member last said or did something
 * @param state changes with all that can make work due: its turns and calls, its commits, its end, and the settings for notes
 */
record RecentFamily(StoredSession root, Instant ended, long state) {
    static List<RecentFamily> since(Instant time, ReadView view) {
        Map<Integer, List<String>> commits = new HashMap<>();
        view.allLinks().links().commits().values().stream()
                .filter(commit -> commit.authored() >= time.toEpochMilli())
                .sorted(Comparator.comparing(LinkedCommit::sha))
                .forEach(commit -> commit.links()
                        .forEach(link -> commits.computeIfAbsent(link.family(), _ -> new ArrayList<>())
                                .add(commit.sha())));
        Settings settings = view.repository().settings();
        List<Long> terms =
                List.of(time.toEpochMilli(), settings.fingerprint("rekal.writer"), settings.fingerprint("rekal.notes"));
        return view.index((snapshot, _) -> {
            Set<Integer> synced = new RecallIndex(snapshot).synced();
            Families families = snapshot.families();
            List<RecentFamily> recent = new ArrayList<>();
            for (List<Integer> members : families.groups()) {
                int number = members.getFirst();
                Instant ended = Instant.ofEpochMilli(
                        members.stream().mapToLong(families::ended).max().orElseThrow());
                if (!synced.contains(number) && (commits.containsKey(number) || !ended.isBefore(time))) {
                    StoredSession root = snapshot.session(number);
                    boolean isOver = root.endedAt().plus(DueWork.ENDED_AFTER).isBefore(Instant.now());
                    List<Object> state = List.of(
                            root.turnCount(),
                            root.toolCallCount(),
                            ended,
                            commits.getOrDefault(number, List.of()),
                            isOver,
                            terms);
                    recent.add(new RecentFamily(root, ended, Hashes.text(state.toString())));
                }
            }
            return recent;
        });
    }
}
