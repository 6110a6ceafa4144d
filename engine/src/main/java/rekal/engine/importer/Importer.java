package rekal.engine.importer;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rekal.agents.Agents;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Limit;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.FileImport;
import rekal.capture.ingest.Imported;
import rekal.capture.ingest.TeamImport;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SessionNames;
import rekal.capture.reader.ImportBytes;
import rekal.capture.reader.ImportFile;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.backup.Archive;
import rekal.engine.copy.CopyWriter;
import rekal.engine.share.BundleReader;

/**
 * Imports one file, or Entire's checkpoints, with the store locked only while rows are written.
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

    /** Whether a name is that of Entire's branch or refs, whether or not the repository has them. */
    public static boolean namesCheckpoints(String name) {
        return EntireRefs.isName(name);
    }

    /** The name to give {@link #runCheckpoints}, if the repository has checkpoints of Entire's and none has been imported. */
    public static Optional<String> unreadCheckpoints(Repository repository) {
        if (EntireRefs.named(repository.git(), EntireRefs.ALL).isEmpty()) {
            return Optional.empty();
        }
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).shared();
                Ledger ledger = Ledger.forReading(store)) {
            return new SessionNames(ledger).anyFrom(EntireImport.TOOL) ? Optional.empty() : Optional.of(EntireRefs.ALL);
        }
    }

    /** Imports, as teammates' sessions, the transcripts in those of Entire's refs that a name selects. */
    public Imported runCheckpoints(String name, Progress progress) {
        return named(name, () -> {
            List<EntireRefs.Ref> refs = EntireRefs.named(repository.git(), name);
            if (refs.isEmpty()) {
                throw new IOException("this clone has no such branch or refs. Fetch them with: git fetch origin"
                        + " 'refs/heads/entire/checkpoints/*:refs/remotes/origin/entire/checkpoints/*'"
                        + " 'refs/entire/checkpoints/*:refs/entire/checkpoints/*' (or from the repository that"
                        + " .entire/settings.json names), and then import "
                        + EntireRefs.ALL);
            }
            TeamImport team = new TeamImport(repository, Agents.ALL, EntireImport.TOOL, this::write);
            return new EntireImport(repository, team).run(refs, progress, warnings);
        });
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
        return new FileImport(repository, Agents.ALL, input, this::write)
                .run((file, sink) -> ImportFormats.read(file, Agents.ALL, sink), warnings);
    }

    private void write(Consumer<Ledger> work) {
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive();
                Ledger ledger = Ledger.forWriting(store)) {
            work.accept(ledger);
            new ChainHead(repository).advance(ledger);
        }
    }
}
