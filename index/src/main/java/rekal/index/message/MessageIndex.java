package rekal.index.message;

import java.io.IOException;
import java.util.Optional;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.Version;
import rekal.capture.RekalException;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.HistoryView;
import rekal.capture.git.MessageReader;
import rekal.capture.git.Repository;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.store.Store;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.CommitIndexFolder;

/**
 * A store's index of commit messages, on disk. One that is damaged, or was made under other rules, counts as empty.
 *
 * <p>Each step is one Lucene commit, so a writer may be killed at any moment. Readers take no lock.
 */
public record MessageIndex(Repository repository) {
    /** So many commits are indexed at a time, which takes about a second. */
    public static final int STEP = 5000;

    /** Changes whenever the index is written or the rules of redaction change. It is quick to take. */
    public String stamp() {
        return redaction() + folder().stamp();
    }

    private String redaction() {
        return Redactor.RULES_VERSION + " " + repository.settings().redactions()
                + ForgottenSecrets.of(repository).stamp();
    }

    private CommitIndexFolder folder() {
        return folderIn(Store.of(repository));
    }

    private static CommitIndexFolder folderIn(Store store) {
        return new CommitIndexFolder(store.messages(), store.lock(Store.Lock.MESSAGES));
    }

    /** The index together with at most so many commits that it lacks, the newest first. */
    public MessageSnapshot snapshot(int most) {
        return open(most, false);
    }

    /**
     * Indexes up to a {@link #STEP} of commits, the newest first. The caller holds {@link Store.Lock#MESSAGES}.
     *
     * @return whether any are left
     */
    public boolean advance() {
        try (MessageSnapshot snapshot = open(STEP, true)) {
            HistoryChange change = snapshot.change();
            if (!change.after().equals(change.before())) {
                write(change);
            }
            return !snapshot.isComplete();
        } catch (IOException cause) {
            throw RekalException.cannot("write the index of commit messages", cause);
        }
    }

    /** About how many commits are still to be indexed. It walks them all. */
    public int backlog() {
        try (MessageSnapshot snapshot = snapshot(1)) {
            return new MessageReader(repository).count(snapshot.change().after().backlog());
        }
    }

    /** Deletes a store's index, once the step that is being written is done. */
    public static void discard(Store store) {
        folderIn(store).discard();
    }

    private MessageSnapshot open(int most, boolean older) {
        String format = MessageDocuments.FORMAT + " " + Version.LATEST;
        String rules = Hashes.key(format, redaction(), new HistoryView(repository).parentage())
                .toString();
        try {
            Optional<MessageSnapshot> stored = folder().open(reader -> snapshotOf(reader, rules, most, older));
            if (stored.isPresent()) {
                return stored.get();
            }
            IndexReader empty = new MultiReader();
            HistoryChange all = HistoryChange.read(repository, empty, IndexedHistory.none(rules), most, older)
                    .orElseThrow();
            return new MessageSnapshot(empty, all);
        } catch (IOException cause) {
            throw RekalException.cannot("read the index of commit messages", cause);
        }
    }

    private Optional<MessageSnapshot> snapshotOf(DirectoryReader reader, String rules, int most, boolean older)
            throws IOException {
        IndexedHistory indexed = IndexedHistory.of(reader.getIndexCommit().getUserData());
        if (!indexed.rules().equals(rules)) {
            return Optional.empty();
        }
        for (LeafReaderContext leaf : reader.leaves()) {
            // Checking the large segments too would make every search read the whole history.
            if (leaf.reader().maxDoc() < STEP) {
                leaf.reader().checkIntegrity();
            }
        }
        Optional<HistoryChange> change = HistoryChange.read(repository, reader, indexed, most, older);
        return change.isEmpty() ? Optional.empty() : Optional.of(new MessageSnapshot(reader, change.get()));
    }

    private void write(HistoryChange change) throws IOException {
        boolean anew = change.before().branches().tips().isEmpty();
        try (IndexWriter writer = folder().writer(new IndexWriterConfig(CodeAnalyzer.INSTANCE), anew)) {
            for (String sha : change.removed()) {
                writer.deleteDocuments(new Term(MessageDocuments.SHA, sha));
            }
            for (CommitMessage message : change.added()) {
                writer.updateDocument(new Term(MessageDocuments.SHA, message.sha()), MessageDocuments.of(message));
            }
            writer.setLiveCommitData(change.after().data().entrySet());
            writer.commit();
        }
    }
}
