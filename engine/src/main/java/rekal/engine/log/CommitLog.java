package rekal.engine.log;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Checkpoint;
import rekal.capture.ledger.StoredSession;
import rekal.engine.core.ReadView;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.Filters;
import rekal.search.Provenance;

/** Lists the commits that a session made, or at which something was captured. */
public record CommitLog(ReadView view) {
    /** Newest first. */
    public List<LogEntry> newest(int limit, Filters filters) {
        List<Checkpoint> all = view.ledger(
                ledger -> Checkpoint.newest(ledger, filters.equals(Filters.NONE) ? limit : Integer.MAX_VALUE));
        Provenance provenance = view.allLinks();
        Links links = provenance.links();
        LogFilter filter = view.index((snapshot, _) -> LogFilter.of(filters, snapshot, provenance));
        List<Checkpoint> checkpoints = passing(all, filter, links).limit(limit).toList();
        Set<String> captured = checkpoints.stream().map(Checkpoint::sha).collect(Collectors.toSet());
        List<LinkedCommit> others = List.copyOf(links.commits().values()).reversed().stream()
                .filter(commit -> !captured.contains(commit.sha()) && filter.accepts(commit))
                .sorted(Comparator.comparingLong(LinkedCommit::authored).reversed())
                .limit(limit)
                .toList();
        return entries(checkpoints, others, links).stream().limit(limit).toList();
    }

    /** All that is known of some commits, however old they are, and the newest checkpoints at any others. Newest first. */
    public List<LogEntry> of(Set<String> commits, int mostOthers) {
        List<Checkpoint> all = view.ledger(ledger -> Checkpoint.newest(ledger, Integer.MAX_VALUE));
        Links links = view.allLinks().links();
        List<Checkpoint> checkpoints = Stream.concat(
                        all.stream().filter(checkpoint -> commits.contains(checkpoint.sha())),
                        all.stream()
                                .filter(checkpoint -> !commits.contains(checkpoint.sha()))
                                .limit(mostOthers))
                .toList();
        Set<String> captured = checkpoints.stream().map(Checkpoint::sha).collect(Collectors.toSet());
        List<LinkedCommit> others = commits.stream()
                .filter(sha -> !captured.contains(sha))
                .flatMap(sha -> Stream.ofNullable(links.commits().get(sha)))
                .toList();
        return entries(checkpoints, others, links);
    }

    /** {@code others} are commits without a checkpoint. */
    private List<LogEntry> entries(List<Checkpoint> checkpoints, List<LinkedCommit> others, Links links) {
        Map<String, String> subjects = view.repository()
                .subjects(Stream.concat(
                                checkpoints.stream().map(Checkpoint::sha).distinct(),
                                others.stream().map(LinkedCommit::sha))
                        .toList());
        Map<String, String> authors =
                view.repository().authors(others.stream().map(LinkedCommit::sha).toList());
        return view.index((snapshot, _) -> {
            List<LogEntry> entries = new ArrayList<>();
            for (Checkpoint checkpoint : checkpoints) {
                entries.add(new LogEntry(
                        checkpoint.id(),
                        checkpoint.sha(),
                        subjects.get(checkpoint.sha()),
                        checkpoint.branch(),
                        checkpoint.author(),
                        checkpoint.time(),
                        parts(snapshot, links.commits().get(checkpoint.sha()), checkpoint.sessions())));
            }
            for (LinkedCommit commit : others) {
                entries.add(new LogEntry(
                        null,
                        commit.sha(),
                        subjects.get(commit.sha()),
                        null,
                        authors.get(commit.sha()),
                        Instant.ofEpochMilli(commit.authored()),
                        parts(snapshot, commit, List.of())));
            }
            return entries.stream()
                    .sorted(Comparator.comparing(LogEntry::time).reversed())
                    .toList();
        });
    }

    /** A checkpoint is written a moment after its commit, so the filter uses the commit's time if git still has it. */
    private Stream<Checkpoint> passing(List<Checkpoint> all, LogFilter filter, Links links) {
        Map<String, Instant> times = view.repository()
                .commitTimes(
                        filter.hasTimes() ? all.stream().map(Checkpoint::sha).toList() : List.of());
        return all.stream()
                .filter(checkpoint -> filter.accepts(
                        checkpoint,
                        times.getOrDefault(checkpoint.sha(), checkpoint.time()),
                        links.commits().get(checkpoint.sha())));
    }

    /** Those that made the commit come first. */
    private static List<LogEntry.Part> parts(
            IndexSnapshot snapshot, @Nullable LinkedCommit commit, List<Checkpoint.Part> captured) throws IOException {
        Map<String, LogEntry.Part> parts = new LinkedHashMap<>();
        for (LinkedCommit.Link link : commit == null ? List.<LinkedCommit.Link>of() : commit.links()) {
            StoredSession session = snapshot.session(link.family());
            parts.put(
                    session.id(),
                    new LogEntry.Part(
                            session.id(),
                            session.nativeId(),
                            session.source(),
                            session.title(),
                            link.evidence(),
                            null,
                            null));
        }
        for (Checkpoint.Part part : captured) {
            LogEntry.Part maker = parts.get(part.sessionId());
            parts.put(
                    part.sessionId(),
                    new LogEntry.Part(
                            part.sessionId(),
                            part.nativeId(),
                            part.source(),
                            part.title(),
                            maker == null ? Set.of() : maker.evidence(),
                            part.firstTurn(),
                            part.lastTurn()));
        }
        return List.copyOf(parts.values());
    }
}
