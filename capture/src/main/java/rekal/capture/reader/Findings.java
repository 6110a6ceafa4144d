package rekal.capture.reader;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import rekal.capture.RekalException;

/** Collects the transcripts that a reader finds, and the folders that it could not look into. */
public final class Findings {
    /**
     * A transcript as it was when it was found.
     *
     * @param folder where it was launched, if its place tells; else empty
     */
    public record Found(Path path, FileStamp stamp, Instant created, String folder) {}

    private static final int MAX_DEPTH = 8;

    private final List<Found> files = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    public List<Found> files() {
        return files;
    }

    public List<String> problems() {
        return problems;
    }

    /** The entries of a folder. One that does not exist has none; one that cannot be read is a problem. */
    public List<Path> list(Path folder) {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            stream.forEach(entries::add);
        } catch (NoSuchFileException _) {
            // The agent is not installed, or has just cleaned up.
        } catch (IOException | DirectoryIteratorException cause) {
            unreadable(folder, cause);
        }
        Collections.sort(entries);
        return entries;
    }

    /** Adds the files below a folder. Names that {@code skipped} accepts are left out, folders too. */
    public void walk(Path folder, Predicate<String> skipped, Predicate<Path> isTranscript) {
        walk(folder, "", skipped, isTranscript, MAX_DEPTH);
    }

    /** Adds the files below a folder, which were all launched in the same place. */
    public void walk(Path folder, String launch, Predicate<Path> isTranscript) {
        walk(folder, launch, _ -> false, isTranscript, MAX_DEPTH);
    }

    public void add(Found transcript) {
        files.add(transcript);
    }

    /** Adds a file, if it is there. */
    public void add(Path file, String launch) {
        visit(file, launch, _ -> false, _ -> true, 0);
    }

    private void walk(Path folder, String launch, Predicate<String> skipped, Predicate<Path> isTranscript, int depth) {
        for (Path entry : list(folder)) {
            if (!skipped.test(entry.getFileName().toString())) {
                visit(entry, launch, skipped, isTranscript, depth);
            }
        }
    }

    private void visit(Path entry, String launch, Predicate<String> skipped, Predicate<Path> isTranscript, int depth) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(entry, BasicFileAttributes.class);
            if (attributes.isDirectory() && depth > 0) {
                walk(entry, launch, skipped, isTranscript, depth - 1);
            } else if (attributes.isRegularFile() && attributes.size() > 0 && isTranscript.test(entry)) {
                files.add(new Found(
                        entry,
                        FileStamp.of(attributes),
                        attributes.creationTime().toInstant(),
                        launch));
            }
        } catch (NoSuchFileException _) {
            // Removed since the folder was listed.
        } catch (IOException cause) {
            if (!Files.isRegularFile(entry.resolveSibling(".").normalize())) {
                unreadable(entry, cause);
            }
        }
    }

    void unreadable(Path path, Exception cause) {
        problems.add("cannot read " + path + ": " + RekalException.reason(cause));
    }
}
