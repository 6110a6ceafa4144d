package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.ledger.CodeChanges;

/** Brings links up to date. It reads the commits that are new, and those that are not older than new evidence. */
@API(status = INTERNAL)
public record Relinking(History history, EditCatalog catalog) {
    /** Up to so many commits are read in one go. More become a backlog. */
    public static final int STEP = 2_000;

    /** So does a commit of more files than this. */
    private static final int MOST_FILES = 10_000;

    private static final String TASK = "Linking commits";

    /** The links for these tips; empty if that would mean reading more than {@code most} further commits. */
    public Optional<Links> update(SortedSet<String> tips, Links old, int most, Progress progress) {
        OptionalLong first = earliestConcerned(List.of());
        if (first.isPresent() && old.tips().isEmpty() && history.hasMoreThan(most, tips, first.getAsLong())) {
            return Optional.empty();
        }
        Optional<List<History.Node>> added =
                first.isEmpty() ? Optional.of(List.of()) : history.walk(tips, old.tips(), first.getAsLong());
        Optional<List<History.Node>> gone = added.flatMap(nodes -> gone(old, tips, nodes));
        HistoryView view = new HistoryView(history.repository());
        String stamp = view.stamp();
        String packs = Links.Lacking.packsOf(history);
        if (gone.isEmpty()
                || !continues(old)
                || !(old.version().isEmpty() || old.view().equals(stamp))) {
            // git has pruned what the links were made from, the ledger is another, or git shows the commits otherwise.
            return old.version().isEmpty() ? Optional.empty() : update(tips, Links.none(), most, progress);
        }

        SequencedSet<String> wanted = new LinkedHashSet<>();
        if (old.lacking().mayHaveArrived(history)) {
            wanted.addAll(history.inOrder(view.withAllFiles(old.lacking().commits())));
        }
        added.get().forEach(node -> wanted.add(node.sha()));
        underNewEvidence(tips, old).forEach(node -> wanted.addLast(node.sha()));
        if (wanted.size() > most) {
            return Optional.empty();
        }
        Set<String> dropped = new HashSet<>(wanted);
        gone.get().forEach(node -> {
            dropped.add(node.sha());
            wanted.remove(node.sha());
        });
        return Optional.of(with(List.copyOf(wanted), dropped, tips, old.under(stamp, packs), progress));
    }

    private Links with(
            List<String> commits, Set<String> dropped, SortedSet<String> tips, Links old, Progress progress) {
        LinkBacklog left = old.backlog().without(dropped);
        if (dropped.isEmpty()) {
            return new Links(
                    catalog.version(),
                    tips,
                    old.view(),
                    old.lacking(),
                    Links.seenIn(catalog),
                    old.commits(),
                    old.undone(),
                    old.moves(),
                    left.withRead(List.of()));
        }
        if (commits.size() <= STEP) {
            try {
                Linker linker = new Linker(
                        new History(history.repository(), MOST_FILES), catalog, old, tips, dropped, Set.of());
                return linker.links()
                        .with(left.withRead(linker.read(commits, done -> progress.report(TASK, done, commits.size()))));
            } catch (History.HugeCommit _) {
                // It takes as long as thousands of others.
            }
        }
        return new Linker(history, catalog, old, tips, dropped, Set.of())
                .links()
                .with(left.withUnread(commits));
    }

    /** Works off one step of the backlog of links that are up to date otherwise. */
    public Links advance(Links old, Progress progress) {
        LinkBacklog backlog = old.backlog();
        List<String> unread = backlog.unread();
        List<String> unsettled = backlog.unsettled();
        int kept = Math.max(0, unread.size() - STEP);
        List<String> step = unread.isEmpty()
                ? unsettled.subList(0, Math.min(STEP, unsettled.size()))
                : unread.subList(kept, unread.size());
        Linker linker = new Linker(history, catalog, old, old.tips(), Set.copyOf(step), Set.copyOf(unsettled));
        List<String> open =
                linker.read(step, done -> progress.report(TASK, backlog.done() + done, 2L * backlog.total()));
        LinkBacklog left = new LinkBacklog(
                unread.subList(0, kept),
                unread.isEmpty()
                        ? unsettled.subList(step.size(), unsettled.size())
                        : LinkBacklog.joined(kept == 0 ? List.of() : open, unsettled),
                backlog.total());
        if (!left.hasCommits()) {
            progress.report(TASK, 1, 1);
        }
        return linker.links().with(left);
    }

    private List<History.Node> underNewEvidence(SortedSet<String> tips, Links old) {
        OptionalLong since = old.tips().isEmpty() ? OptionalLong.empty() : earliestConcerned(old.seen());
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

    private boolean continues(Links old) {
        return old.seen().size() <= catalog.members().size()
                && IntStream.range(0, old.seen().size()).allMatch(number -> {
                    EditCatalog.Member member = catalog.members().get(number);
                    return old.seen().get(number).key() == member.key()
                            && old.seen().get(number).family() == member.family();
                });
    }

    /** The earliest time of a commit that any work beyond what has been seen may be evidence for. */
    private OptionalLong earliestConcerned(List<Links.Seen> seen) {
        long earliest = Long.MAX_VALUE;
        for (EditCatalog.Member member : catalog.members()) {
            List<CodeChanges.Edit> edits = member.work().edits();
            List<CodeChanges.CommitCommand> commands = member.work().commands();
            // An edit is taken back when its failure is captured later.
            boolean goesOn =
                    member.number() < seen.size() && seen.get(member.number()).edits() <= edits.size();
            for (int at = goesOn ? seen.get(member.number()).edits() : 0; at < edits.size(); at++) {
                earliest = Math.min(earliest, edits.get(at).time() - Attribution.SKEW);
            }
            for (int at = goesOn ? seen.get(member.number()).commands() : 0; at < commands.size(); at++) {
                earliest = Math.min(earliest, commands.get(at).time() - Attribution.COMMAND_TIME);
            }
        }
        return earliest == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(earliest);
    }
}
