package rekal.index.message;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.lucene.index.IndexReader;
import rekal.capture.RekalException;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.History;
import rekal.capture.git.MessageReader;
import rekal.capture.git.ProjectBranches;
import rekal.capture.git.Repository;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;

/**
 * What brings an index nearer to git.
 *
 * @param added redacted, and without trailers
 * @param removed the commits that no branch reaches any more
 */
record HistoryChange(IndexedHistory before, IndexedHistory after, List<CommitMessage> added, Set<String> removed) {
    /** The rest of a longer body is a pasted log or a list of files. */
    private static final int LONGEST_BODY = 20_000;

    private static final int LONGEST_SUBJECT = 1000;

    /**
     * Reads at most so many of the commits that are new or, if there are none and {@code older} is set, of the backlog.
     *
     * @return empty if git no longer has a commit that the index rests on
     */
    static Optional<HistoryChange> read(
            Repository repository, IndexReader index, IndexedHistory before, int most, boolean older)
            throws IOException {
        MessageReader git = new MessageReader(repository);
        ProjectBranches branches = before.branches().updated(repository);
        Set<String> oldTips = before.branches().tips();
        boolean fromBacklog = older && branches.tips().equals(oldTips);
        Optional<List<CommitMessage>> added =
                fromBacklog ? git.newest(most, before.backlog(), Set.of()) : git.newest(most, branches.tips(), oldTips);
        if (added.isEmpty()) {
            // Starting over would not help where the branches themselves reach what git lacks.
            if (fromBacklog || oldTips.isEmpty()) {
                throw new RekalException("git cannot list the commits. 'git fsck' may say why.");
            }
            return Optional.empty();
        }

        Set<String> reached = new HashSet<>(branches.tips());
        added.get().forEach(commit -> reached.addAll(commit.parents()));
        // Most often a branch has only grown, and git need not be asked what was lost.
        List<String> left =
                oldTips.stream().filter(tip -> !reached.contains(tip)).toList();
        Optional<List<History.Node>> lost = new History(repository).walk(left, branches.tips(), 0);
        if (lost.isEmpty()) {
            return Optional.empty();
        }
        Set<String> removed = lost.get().stream().map(History.Node::sha).collect(Collectors.toSet());

        reached.removeAll(oldTips);
        reached.addAll(before.backlog());
        lost.get().forEach(commit -> reached.addAll(commit.parents()));
        reached.removeAll(removed);
        added.get().forEach(commit -> reached.remove(commit.sha()));
        Set<String> backlog = new HashSet<>();
        for (String sha : reached) {
            if (MessageDocuments.find(index, sha).isEmpty()) {
                backlog.add(sha);
            }
        }
        IndexedHistory after = new IndexedHistory(before.rules(), branches, backlog);
        return Optional.of(new HistoryChange(before, after, cleaned(added.get(), repository), removed));
    }

    private static List<CommitMessage> cleaned(List<CommitMessage> messages, Repository repository) {
        if (messages.isEmpty()) {
            return messages;
        }
        Redactor redactor = Redactor.of(repository);
        List<CommitMessage> cleaned = new ArrayList<>();
        for (CommitMessage message : messages) {
            // Redacted first, or a part of a secret would no longer look like one.
            CommitMessage safe = message.rewritten(redactor::redact);
            cleaned.add(
                    safe.saying(Titles.cut(safe.subject(), LONGEST_SUBJECT), Titles.cut(safe.prose(), LONGEST_BODY)));
        }
        return cleaned;
    }
}
