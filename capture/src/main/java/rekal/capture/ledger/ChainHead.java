package rekal.capture.ledger;

import java.util.Optional;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/** The newest receipt, kept apart from the ledger: a git ref to a blob that holds the batch's number and hash. */
public record ChainHead(Repository repository) {
    public static final String REF = "refs/rekal/receipt";

    /** A batch, and its receipt's hash. */
    public record Mark(long batch, String hash) {
        public boolean isIn(Ledger ledger) {
            return !hash.isEmpty() && ledger.fingerprint(batch).equals(hash);
        }
    }

    /** Empty if there is no ref. */
    public Optional<Mark> read() {
        Git.Result blob = repository.git().run("cat-file", "blob", REF);
        if (!blob.succeeded()) {
            return Optional.empty();
        }
        String[] words = blob.output().strip().split(" ");
        boolean wellFormed = words.length == 2 && words[0].matches("\\d{1,18}");
        return Optional.of(wellFormed ? new Mark(Long.parseLong(words[0]), words[1]) : new Mark(0, ""));
    }

    /** Moves the ref on along the chain. One that names another chain stays, as the evidence of that. */
    public void advance(Ledger ledger) {
        Optional<Mark> mark = read();
        if (mark.isEmpty()
                || (mark.get().batch() < ledger.lastBatch() && mark.get().isIn(ledger))) {
            point(ledger);
        }
    }

    /** Points the ref at the ledger as it is. If git cannot write, the ref lags, which is valid. */
    public void point(Ledger ledger) {
        long last = ledger.lastBatch();
        if (last == 0) {
            delete();
            return;
        }
        Git git = repository.git().withoutHooks();
        Git.Result blob = git.feed(last + " " + ledger.fingerprint(last) + "\n", "hash-object", "-w", "--stdin");
        if (blob.succeeded()) {
            // All writers of this ref hold the store's lock, so a lock file of git's can only be left from a crash.
            SafeFiles.delete(repository.commonDir().resolve(REF + ".lock"));
            git.run("update-ref", REF, blob.output().strip());
        }
    }

    public void delete() {
        repository.git().withoutHooks().run("update-ref", "-d", REF);
    }
}
