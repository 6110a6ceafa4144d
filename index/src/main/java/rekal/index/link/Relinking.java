package rekal.index.link;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.IntStream;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.ledger.CodeChanges;

/**
 * Brings links up to date. It reads the new commits, and reads again those that newly captured work may be evidence
 * for.
 */
public record Relinking(History history, EditCatalog catalog) {
    /** Up to so many commits are read in one go. More become a backlog. */
    public static final int STEP = 2_000;

    /** A commit with more files than this is left to the backlog too. */
    private static final int MOST_FILES = 10_000;

    private static final String TASK = "Linking commits";

    /** The links for these tips; empty if that would mean reading more than {@code most} further commits. */
    public Optional<Links> update(SortedSet<String> tips, Links old, int most, Progress progress) {
        OptionalLong first = earliestAffected(List.of());
        if (first.isPresent() && old.tips().isEmpty() && history.hasMoreThan(most, tips, first.getAsLong())) {
            return Optional.empty();
        }
        Optional<List<History.Node>> added =
                first.isEmpty() ? Optional.of(List.of()) : history.walk(tips, old.tips(), first.getAsLong());
        Optional<List<History.Node>> gone = added.flatMap(nodes -> gone(old, tips, nodes));
        HistoryView view = new HistoryView(history.repository());
        String stamp = view.stamp();
        String packs = Links.PartialCommits.packsOf(history);
        if (gone.isEmpty()
                || !hasSameSessions(old)
                || !(old.version().isEmpty() || old.view().equals(stamp))) {
            // Start over: git has pruned the old tips, the ledger was replaced, or git now shows the commits
            // differently.
            return old.version().isEmpty() ? Optional.empty() : update(tips, Links.none(), most, progress);
        }

        SequencedSet<String> wanted = new LinkedHashSet<>();
        if (old.partial().mayHaveArrived(history)) {
            wanted.addAll(history.inOrder(view.withAllFiles(old.partial().commits())));
        }
        added.get().forEach(node -> wanted.add(node.sha()));
        affectedByNewWork(tips, old).forEach(node -> wanted.addLast(node.sha()));
        if (wanted.size() > most) {
            return Optional.empty();
        }
        Set<String> dropped = new HashSet<>(wanted);
        gone.get().forEach(node -> {
            dropped.add(node.sha());
            wanted.remove(node.sha());
        });
        return Optional.of(relink(old.updatedTo(catalog, tips, stamp, packs), dropped, List.copyOf(wanted), progress));
    }

    /** Drops the links of some commits, and links others: now if that is quick, else by adding them to the backlog. */
    private Links relink(Links old, Set<String> dropped, List<String> commits, Progress progress) {
        LinkBacklog left = old.backlog().without(dropped);
        if (dropped.isEmpty()) {
            return old.with(left.withRead(List.of()));
        }
        if (commits.size() <= STEP) {
            try {
                Links links = old.mutableCopyWithout(dropped);
                List<String> touched = new Linker(
                                new History(history.repository(), MOST_FILES), catalog, links, Set.of())
                        .read(commits, done -> progress.report(TASK, done, commits.size()));
                return links.with(left.withRead(touched));
            } catch (History.HugeCommit _) {
                // Such a commit takes as long as thousands of others, so it goes to the backlog too.
            }
        }
        return old.mutableCopyWithout(dropped).with(left.withUnread(commits));
    }

    /** Links the next {@link #STEP} commits of the backlog. The links must be up to date in all else. */
    public Links advance(Links old, Progress progress) {
        LinkBacklog backlog = old.backlog();
        List<String> unread = backlog.unread();
        List<String> unsettled = backlog.unsettled();
        int kept = Math.max(0, unread.size() - STEP);
        List<String> step = unread.isEmpty()
                ? unsettled.subList(0, Math.min(STEP, unsettled.size()))
                : unread.subList(kept, unread.size());
        Links links = old.mutableCopyWithout(Set.copyOf(step));
        List<String> touched = new Linker(history, catalog, links, Set.copyOf(unsettled))
                .read(step, done -> progress.report(TASK, backlog.done() + done, 2L * backlog.total()));
        if (unread.isEmpty()) {
            unsettled = unsettled.subList(step.size(), unsettled.size());
        } else if (kept > 0) {
            // Older commits are still unread, so these must be linked again later.
            unsettled = LinkBacklog.joined(touched, unsettled);
        }
        LinkBacklog left = new LinkBacklog(unread.subList(0, kept), unsettled, backlog.total());
        if (!left.hasCommits()) {
            progress.report(TASK, 1, 1);
        }
        return links.with(left);
    }

    private List<History.Node> affectedByNewWork(SortedSet<String> tips, Links old) {
        OptionalLong since = old.tips().isEmpty() ? OptionalLong.empty() : earliestAffected(old.seen());
        return since.isEmpty()
                ? List.of()
                : history.walk(tips, List.of(), since.getAsLong()).orElse(List.of());
    }

    private Optional<List<History.Node>> gone(Links old, Set<String> tips, List<History.Node> added) {
        Set<String> left = new HashSet<>(old.tips());
        left.removeAll(tips);
        added.forEach(node -> node.parents().forEach(left::remove));
        return history.walk(left, tips, 0);
    }

    private boolean hasSameSessions(Links old) {
        return old.seen().size() <= catalog.members().size()
                && IntStream.range(0, old.seen().size()).allMatch(number -> {
                    EditCatalog.Member member = catalog.members().get(number);
                    return old.seen().get(number).key() == member.key()
                            && old.seen().get(number).family() == member.family();
                });
    }

    /** The earliest commit time that work which is not yet {@code seen} may be evidence for. */
    private OptionalLong earliestAffected(List<Links.SeenWork> seen) {
        long earliest = Long.MAX_VALUE;
        for (EditCatalog.Member member : catalog.members()) {
            List<CodeChanges.Edit> edits = member.work().edits();
            List<CodeChanges.CommitCommand> commands = member.work().commands();
            // A session loses an edit when its failure is captured later. All its work then counts as new.
            boolean grew =
                    member.number() < seen.size() && seen.get(member.number()).edits() <= edits.size();
            for (int at = grew ? seen.get(member.number()).edits() : 0; at < edits.size(); at++) {
                earliest = Math.min(earliest, edits.get(at).time() - Attribution.SKEW);
            }
            for (int at = grew ? seen.get(member.number()).commands() : 0; at < commands.size(); at++) {
                earliest = Math.min(earliest, commands.get(at).time() - Attribution.COMMAND_TIME);
            }
        }
        return earliest == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(earliest);
    }
}
