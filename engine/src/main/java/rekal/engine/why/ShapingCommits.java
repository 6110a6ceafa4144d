package rekal.engine.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.git.Blame;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.FileLog;
import rekal.capture.git.Repository;
import rekal.engine.trace.LineHistory;
import rekal.engine.trace.Region;
import rekal.engine.trace.RegionChange;
import rekal.engine.trace.RegionWalk;

/** Asks git for the commits that shaped a target's lines. */
final class ShapingCommits {
    private ShapingCommits() {}

    /** {@code unsaved} says that the target's text is an editor's. What is not committed has no history. */
    static RegionWalk.Result of(Repository repository, WhyTarget.Lines target, boolean unsaved) {
        Region region = target.region();
        if (target.at() != null) {
            return RegionWalk.from(repository, target.at(), region);
        }
        FileLog log = new FileLog(repository);
        Region saved =
                unsaved ? region.before(log.unsaved(target.path(), String.join("\n", target.file()) + "\n")) : region;
        Region committed = Optional.of(saved.before(log.uncommitted(FileLog.Rename.none(target.path()))))
                .filter(region::grewFrom)
                .or(() -> log.uncommittedRename(target.path())
                        .map(file -> saved.before(log.uncommitted(file)).in(file.from()))
                        .filter(region::grewFrom))
                .orElse(null);
        Optional<String> head = repository.headCommit();
        return committed == null || head.isEmpty()
                ? RegionWalk.Result.NONE
                : RegionWalk.from(repository, head.get(), committed);
    }

    /** The removal, and then what shaped the lines until then. */
    static RegionWalk.Result of(Repository repository, WhyTarget.Removed target) {
        Region region = target.lines().region();
        RegionWalk.Result earlier = of(repository, target.lines(), false);
        RegionChange removal = new RegionChange(target.commit(), region.path(), region.lines(), List.of());
        return new RegionWalk.Result(
                Stream.concat(Stream.of(removal), earlier.changes().stream()).toList(), earlier.cut());
    }

    /** Of one line, from the forms that it has had. It runs no git. */
    static RegionWalk.Result of(List<LineHistory.Form> forms) {
        List<RegionChange> changes = new ArrayList<>();
        for (int at = 0; at < forms.size(); at++) {
            LineHistory.Form form = forms.get(at);
            CommitDiff commit = form.commit();
            boolean isOldest = at == forms.size() - 1;
            if (commit != null && (isOldest || forms.get(at + 1).similarity() < form.similarity())) {
                List<String> removed = isOldest
                        ? replacedBy(form.line(), commit)
                        : List.of(forms.get(at + 1).line().text());
                changes.add(new RegionChange(
                        commit, form.line().path(), removed, List.of(form.line().text())));
            }
        }
        return new RegionWalk.Result(changes, null);
    }

    /** The line that stood in a line's place, however unlike it. */
    private static List<String> replacedBy(Blame line, CommitDiff commit) {
        return commit.hunks().stream()
                .filter(hunk -> hunk.adds(line.path(), line.numberThen()))
                .flatMap(hunk -> hunk.removed().stream().skip(line.numberThen() - hunk.start()))
                .limit(1)
                .toList();
    }
}
