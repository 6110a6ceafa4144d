package rekal.capture;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.STABLE;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.concurrent.CompletionException;
import org.apiguardian.api.API;

/** A failure whose message is fit for a user: it says what happened and what to do. */
@API(status = STABLE)
public class RekalException extends RuntimeException {
    public RekalException(String message) {
        super(message);
    }

    public RekalException(String message, Throwable cause) {
        super(message, cause);
    }

    /** A failure to {@code action}, as in "write the index". */
    public static RekalException cannot(String action, Throwable cause) {
        return new RekalException("cannot " + action + ": " + reason(cause), cause);
    }

    /** One line about a cause. The file exceptions of NIO give a path alone as their message. */
    public static String reason(Throwable cause) {
        return switch (cause) {
            case UncheckedIOException wrapper when wrapper.getCause() != null -> reason(wrapper.getCause());
            case CompletionException wrapper when wrapper.getCause() != null -> reason(wrapper.getCause());
            case OutOfMemoryError _ -> "there is not enough memory. REKAL_JAVA_OPTIONS=-Xmx4g gives rekal more";
            case AccessDeniedException denied -> "permission denied for " + denied.getFile();
            case NoSuchFileException missing -> missing.getFile() + " does not exist";
            case NotDirectoryException file -> file.getFile() + " is not a folder";
            case FileAlreadyExistsException existing -> existing.getFile() + " is in the way";
            default ->
                requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
                        .lines()
                        .findFirst()
                        .orElse("unknown cause");
        };
    }
}
