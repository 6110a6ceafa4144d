package rekal.engine.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitDiff;
import rekal.engine.trace.Contribution;
import rekal.engine.trace.RegionChange;
import rekal.engine.trace.RegionWalk;
import rekal.search.why.ChangeReasons;
import rekal.search.why.CodeHistory;
import rekal.search.why.CodeWriter;
import rekal.search.why.Reason;

/**
 * The changes of some lines, with all that is known of them before any conversation is read.
 *
 * @param traced by commit, those changes that are given a reason of their own
 */
record TracedHistory(
        RegionWalk.Result walk, Map<String, HistoryTracer.Traced> traced, CodeHistory.@Nullable Removal removal) {
    static final TracedHistory NONE = new TracedHistory(RegionWalk.Result.NONE, Map.of(), null);

    /** Reasons are looked for in at most so many of the newest changes, and in the oldest. */
    private static final int MOST_REASONS = 20;

    /** {@code limit} may lower the number of reasons. */
    static TracedHistory of(
            RegionWalk.Result walk,
            HistoryTracer tracer,
            WhyTarget.Lines lines,
            int limit,
            CodeHistory.@Nullable Removal removal) {
        List<RegionChange> changes = walk.changes();
        Map<String, HistoryTracer.Traced> traced = new LinkedHashMap<>();
        // The reasons of lines that one commit added are that commit's already.
        boolean onlyAdded = changes.size() == 1 && changes.getFirst().kind() == CodeHistory.Kind.ADDED;
        for (int at = 0; at < changes.size() && !onlyAdded; at++) {
            if (at < Math.min(limit, MOST_REASONS) || at == changes.size() - 1) {
                traced.put(
                        changes.get(at).commit().sha(),
                        tracer.trace(changes.get(at), lines.file().get(lines.first() - 1)));
            }
        }
        return new TracedHistory(walk, traced, removal);
    }

    /** The families that only removed lines, of which blame knows nothing. */
    List<Contribution> removers() {
        return traced.values().stream()
                .filter(each -> each.change().kind() == CodeHistory.Kind.REMOVED)
                .flatMap(each -> Stream.ofNullable(each.maker()))
                .toList();
    }

    /** The families in which reasons are looked for. */
    List<CodeWriter> writers() {
        return traced.values().stream()
                .flatMap(each -> each.evidence().writers().stream())
                .toList();
    }

    /** A change that was not traced takes the best of the lines' own reasons that was given for its commit. */
    CodeHistory explained(ChangeReasons chooser, List<Reason> ofTheLines, UnaryOperator<String> redact)
            throws IOException {
        List<CodeHistory.Change> changes = new ArrayList<>();
        for (RegionChange change : walk.changes()) {
            CommitDiff commit = change.commit();
            HistoryTracer.Traced own = traced.get(commit.sha());
            Optional<Reason> reason = own != null
                    ? chooser.of(own.evidence().rewritten(redact), own.code(), own.maker() != null)
                    : ofTheLines.stream()
                            .filter(each -> commit.sha().equals(each.commit()))
                            .findFirst();
            changes.add(new CodeHistory.Change(
                    commit.sha(),
                    redact.apply(commit.subject()),
                    commit.author(),
                    commit.time(),
                    change.kind(),
                    change.removed(),
                    reason.orElse(null)));
        }
        return new CodeHistory(changes, walk.cut(), removal);
    }
}
