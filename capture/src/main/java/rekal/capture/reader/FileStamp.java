package rekal.capture.reader;

import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** What the file system tells of a file without reading it. */
public record FileStamp(long size, long modifiedNanos, long inode) {
    /** The coarsest clock among common file systems. */
    private static final Duration GRANULARITY = Duration.ofSeconds(2);

    public static FileStamp of(BasicFileAttributes attributes) {
        return new FileStamp(
                attributes.size(),
                attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS),
                Objects.hashCode(attributes.fileKey()));
    }

    /** Whether a write after this moment is sure to change the stamp. */
    public boolean isReliableAt(Instant moment) {
        return Instant.EPOCH.plusNanos(modifiedNanos).plus(GRANULARITY).isBefore(moment);
    }
}
