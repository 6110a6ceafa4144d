package rekal.engine.checkpoint;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** What background work has to tell: a bounded log, the last capture's problems, and its failure for the hook to print. */
public record Journal(Store store) {
    private static final long MAX_LOG_BYTES = 256 << 10;

    /** Never fails: there is nowhere left to report that. */
    public void log(String message) {
        try {
            if (store.log().toFile().length() > MAX_LOG_BYTES) {
                Files.move(store.log(), store.oldLog(), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.writeString(
                    store.log(),
                    Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + message + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException _) {
            // The store is gone, full or read-only.
        }
    }

    /** Deletes all that it has. */
    public void clear() {
        List.of(store.log(), store.oldLog(), store.captureProblems(), store.captureFailure())
                .forEach(SafeFiles::delete);
    }

    /** The files and folders that the last capture could not read. */
    public List<String> problems() {
        return SafeFiles.read(store.captureProblems()).lines().toList();
    }

    public Optional<String> failure() {
        return SafeFiles.read(store.captureFailure()).lines().findFirst();
    }

    void succeeded(CaptureReport report) {
        SafeFiles.delete(store.captureFailure());
        if (!report.problems().equals(problems())) {
            SafeFiles.replaceCache(
                    store.captureProblems(),
                    report.problems().stream().map(line -> line + "\n").collect(Collectors.joining()));
            report.problems().forEach(this::log);
        }
        report.warnings().forEach(this::log);
    }

    /** Leaves a failure for {@code status}, and for the next commit's hook to print. */
    public void failed(Throwable cause) {
        String reason = RekalException.reason(cause);
        log("capture failed: " + reason);
        try {
            SafeFiles.replaceCache(store.captureFailure(), reason + "\n");
        } catch (RekalException unwritable) {
            cause.addSuppressed(unwritable);
        }
    }
}
