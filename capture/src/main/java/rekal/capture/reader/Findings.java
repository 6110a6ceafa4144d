package rekal.capture.reader;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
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
import rekal.capture.Limit;
import rekal.capture.RekalException;

/** Collects the transcripts that a reader finds, and the folders that it could not look into. */
public final class Findings {
    /**
     * A transcript as it was when it was found.
     *
     * @param folder where it was launched, if its place tells; else empty
     * @param title what the agent calls it, if that is kept in another file; else empty
     */
    public record Found(Path path, FileStamp stamp, Instant created, String folder, String title) {
        public Found(Path path, FileStamp stamp, Instant created, String folder) {
            this(path, stamp, created, folder, "");
        }

        static Found of(Path path, BasicFileAttributes attributes, String folder) {
            return new Found(
                    path, FileStamp.of(attributes), attributes.creationTime().toInstant(), folder);
        }

        /** The title goes into the stamp, so that a new one is captured though the transcript has not changed. */
        public Found titled(String name) {
            return new Found(path, stamp, created, folder, name).alsoChangedBy(name);
        }

        /** Puts a fact from outside the transcript into its stamp, so that it is read again when the fact changes. */
        public Found alsoChangedBy(String fact) {
            return new Found(
                    path,
                    new FileStamp(stamp.size(), stamp.modifiedNanos(), stamp.inode() + fact.hashCode()),
                    created,
                    folder,
                    title);
        }
    }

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
                files.add(Found.of(entry, attributes, launch));
            }
        } catch (NoSuchFileException _) {
            // Removed since the folder was listed.
        } catch (IOException cause) {
            if (!Files.isRegularFile(entry.resolveSibling(".").normalize())) {
                unreadable(entry, cause);
            }
        }
    }

    public void unreadable(Path path, Throwable cause) {
        problems.add(cannotRead(path.toString(), cause));
    }

    /** A problem for {@code status}: the cause, and what to do. */
    public static String cannotRead(String name, Throwable cause) {
        String advice = switch (cause) {
            case Limit.Exceeded _ ->
                "What lies past that is not captured. Go on in a new session, and import this one in parts";
            case AccessDeniedException _, FileNotFoundException _ -> "It is captured once you may read it";
            default -> "Each capture tries again; if the agent's format has changed, upgrade rekal";
        };
        return "cannot read " + name + ": " + RekalException.reason(cause) + ". " + advice + ".";
    }
}
