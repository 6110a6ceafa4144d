package rekal.capture.git;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Tells a long-lived process whether a branch or a HEAD may have moved, without starting git. For one thread at a time. */
public final class RefWatch {
    /** A file's time is coarser than the clock, so a second change within it would not show. */
    private static final long RACY_MILLIS = 15;

    private final Map<Path, Long> times = new HashMap<>();
    private boolean reliable;

    /** Whether anything may have moved since the last call. Read the refs after this returns, not before. */
    public boolean hasChanged(Repository repository) {
        if (reliable && times.entrySet().stream().allMatch(file -> timeOf(file.getKey()) == file.getValue())) {
            return false;
        }
        long settled = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - RACY_MILLIS);
        times.clear();
        Path common = repository.commonDir();
        Stream.of("packed-refs", "worktrees", "shallow").map(common::resolve).forEach(this::note);
        repository
                .gitDirs()
                .forEach(folder ->
                        Stream.of("HEAD", "reftable").map(folder::resolve).forEach(this::note));
        Stream.of("refs/heads", "refs/remotes").map(common::resolve).forEach(this::noteFolders);
        reliable = times.values().stream().allMatch(time -> latestChange(time) < settled);
        return true;
    }

    /** A time in whole seconds comes from a file system that rounds times down, by up to two seconds. */
    private static long latestChange(long nanos) {
        long second = TimeUnit.SECONDS.toNanos(1);
        return nanos % second == 0 ? nanos + 2 * second : nanos;
    }

    /** git replaces a ref by a rename, which changes its folder's time. */
    private void noteFolders(Path folder) {
        note(folder);
        for (File child : requireNonNullElse(folder.toFile().listFiles(File::isDirectory), new File[0])) {
            noteFolders(child.toPath());
        }
    }

    private void note(Path file) {
        times.put(file, timeOf(file));
    }

    private static long timeOf(Path file) {
        try {
            return Files.exists(file) ? Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS) : 0;
        } catch (IOException _) {
            return 0;
        }
    }
}
