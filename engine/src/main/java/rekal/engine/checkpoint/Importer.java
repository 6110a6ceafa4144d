package rekal.engine.checkpoint;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Import;
import rekal.capture.ingest.Imported;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.reader.Upload;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

/** Imports one file, with the store locked only while it is written. */
public record Importer(Repository repository) {
    /** Opens the file, given the folder that its relative paths start from. */
    public interface Source {
        Upload open(String folder) throws IOException;
    }

    public Imported run(String name, Source source) {
        Import read;
        try {
            read = new Import(repository, source.open(repository.root().toString()));
        } catch (IOException cause) {
            throw new RekalException(
                    "cannot import " + name + ": "
                            + (cause instanceof NoSuchFileException
                                    ? "there is no such file"
                                    : RekalException.reason(cause))
                            + ".",
                    cause);
        }
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock().exclusive();
                Ledger ledger = Ledger.forWriting(store)) {
            Imported imported = read.write(ledger);
            new ChainHead(repository).advance(ledger);
            return imported;
        }
    }
}
