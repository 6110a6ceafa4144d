package rekal.engine.importer;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import rekal.agents.Agents;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.FileImport;
import rekal.capture.ingest.Imported;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.reader.ImportBytes;
import rekal.capture.reader.ImportFile;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.backup.Archive;
import rekal.engine.copy.CopyWriter;
import rekal.engine.share.BundleReader;

/**
 * Imports one file, with the store locked only while it is written.
 *
 * @param encoding that of a text with no byte order mark
 * @param warnings hears of what was left out
 */
public record Importer(Repository repository, Charset encoding, Consumer<String> warnings) {
    private interface Work {
        Imported run() throws IOException;
    }

    public Imported run(Path file) {
        return named(file.toString(), () -> {
            if (Files.isDirectory(file)) {
                throw new IOException("it is a folder; name the files in it");
            }
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                try (InputStream pipe = new FileInputStream(file.toFile())) {
                    return readOnce(pipe);
                }
            }
            ImportBytes content = ImportBytes.of(file);
            if (BundleReader.startsWith(content)) {
                return new BundleReader(content).importInto(repository, warnings);
            }
            return Archive.startsWith(content)
                    ? new Archive(content).importInto(repository)
                    : conversations(ImportFile.of(file, repository.root().toString(), encoding));
        });
    }

    public Imported run(InputStream stream) {
        return named("the input", () -> readOnce(stream));
    }

    private Imported readOnce(InputStream stream) throws IOException {
        ImportBytes input = ImportBytes.of(stream);
        if (BundleReader.startsWith(input)) {
            return new BundleReader(input).importInto(repository, warnings);
        }
        return Archive.startsWith(input)
                ? new Archive(input).importInto(repository)
                : conversations(ImportFile.of(input, repository.root().toString(), encoding));
    }

    private Imported named(String name, Work work) {
        try {
            return work.run();
        } catch (IOException | BadInput | Limit.Exceeded | OutOfMemoryError cause) {
            String reason =
                    cause instanceof NoSuchFileException ? "there is no such file" : RekalException.reason(cause);
            throw new RekalException("cannot import " + name + ": " + reason + ".", cause);
        } finally {
            // An import that fails may have written some batches.
            new CopyWriter(repository).catchUp().ifPresent(warnings);
        }
    }

    private Imported conversations(ImportFile input) throws IOException {
        Store store = Store.of(repository);
        return new FileImport(repository, Agents.ALL, input, work -> {
                    try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive();
                            Ledger ledger = Ledger.forWriting(store)) {
                        work.accept(ledger);
                        new ChainHead(repository).advance(ledger);
                    }
                })
                .run((file, sink) -> ImportFormats.read(file, Agents.ALL, sink), warnings);
    }
}
