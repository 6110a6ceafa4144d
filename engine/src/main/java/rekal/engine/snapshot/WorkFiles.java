package rekal.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.FileStamp;
import rekal.capture.IoSteps;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.store.SafeFiles;

/** The files of a work tree, by names that have one character for each byte, as {@link Git#raw} gives them. */
record WorkFiles(Path root) {
    /** The mode that stands for a symbolic link. */
    static final int LINK = 0;

    private static final int SHA_1_DIGITS = 40;
    private static final int TYPE = 0xF000;
    private static final int REGULAR = 0x8000;
    private static final int SYMBOLIC = 0xA000;
    private static final int PERMISSIONS = 0xFFF;

    /** A URI is the one way to give Java a name that is not UTF-8. */
    Path path(String name) {
        if (name.chars().allMatch(c -> c < 0x80)) {
            return root.resolve(name);
        }
        return Path.of(URI.create(root.toUri().toString().replaceFirst("/?$", "/")
                + HexFormat.of()
                        .withPrefix("%")
                        .formatHex(name.getBytes(ISO_8859_1))
                        .replace("%2f", "/")));
    }

    static String readable(String name) {
        return new String(name.getBytes(ISO_8859_1), UTF_8);
    }

    /** The folders above a file, outermost first. */
    static List<String> parentsOf(String name) {
        return IntStream.range(0, name.length())
                .filter(at -> name.charAt(at) == '/')
                .mapToObj(at -> name.substring(0, at))
                .toList();
    }

    boolean exists(String name) {
        return Files.exists(path(name), LinkOption.NOFOLLOW_LINKS);
    }

    boolean isFolder(String name) {
        return Files.isDirectory(path(name), LinkOption.NOFOLLOW_LINKS);
    }

    /** The mode of each that is a link or a readable file. A submodule, a pipe and whatever lies beyond a link are left out. */
    SortedMap<String, Integer> modes(List<String> names) {
        SortedMap<String, Integer> modes = new TreeMap<>();
        Map<String, Boolean> reachable = new HashMap<>();
        for (String name : names) {
            if (!reachable.computeIfAbsent(
                    name.substring(0, name.lastIndexOf('/') + 1),
                    folder -> parentsOf(folder).stream().allMatch(this::isFolder))) {
                continue;
            }
            try {
                Path file = path(name);
                int mode = (Integer) Files.getAttribute(file, "unix:mode", LinkOption.NOFOLLOW_LINKS);
                if ((mode & TYPE) == SYMBOLIC) {
                    modes.put(name, LINK);
                } else if ((mode & TYPE) == REGULAR && Files.isReadable(file)) {
                    modes.put(name, mode & PERMISSIONS);
                }
            } catch (IOException _) {
                // Tracked, and deleted.
            }
        }
        return modes;
    }

    void setMode(String name, int mode) {
        try {
            if (mode != LINK && !Files.isSymbolicLink(path(name))) {
                Files.setAttribute(path(name), "unix:mode", mode);
            }
        } catch (IOException cause) {
            throw RekalException.cannot("set the mode of " + readable(name), cause);
        }
    }

    /** Whether a file has, right now, the bytes and the mode that a snapshot has of it. */
    boolean isUnchanged(String name, SnapshotStore.Blob frozen) {
        Path file = path(name);
        try {
            String before = FileStamp.of(file, LinkOption.NOFOLLOW_LINKS);
            return Objects.equals(modes(List.of(name)).get(name), frozen.mode())
                    && hash(file, frozen).equals(frozen.sha())
                    && before.equals(FileStamp.of(file, LinkOption.NOFOLLOW_LINKS));
        } catch (IOException _) {
            return false;
        }
    }

    /** The file's blob id, with the same hash function as another blob. */
    private static String hash(Path file, SnapshotStore.Blob like) throws IOException {
        MessageDigest digest =
                like.sha().length() == SHA_1_DIGITS ? DigestUtils.getSha1Digest() : DigestUtils.getSha256Digest();
        byte[] link =
                like.mode() == LINK ? Files.readSymbolicLink(file).toString().getBytes(UTF_8) : null;
        digest.update(("blob " + (link == null ? Files.size(file) : link.length) + "\0").getBytes(UTF_8));
        try (InputStream content = link == null ? Files.newInputStream(file) : new ByteArrayInputStream(link)) {
            return HexFormat.of().formatHex(DigestUtils.digest(digest, content));
        }
    }

    /**
     * Moves a staged file into place by one rename, and returns whether it did. It does not if the target has changed:
     * that must still be the {@code expected} file or, if that is null, nothing but empty folders.
     */
    boolean put(Path staged, String name, SnapshotStore.@Nullable Blob expected) {
        Path target = path(name);
        Path temporary = target.resolveSibling(".rekal-thaw-" + UUID.randomUUID());
        try {
            for (String parent : parentsOf(name)) {
                if (!exists(parent)) {
                    Files.createDirectory(path(parent));
                } else if (!isFolder(parent)) {
                    return false;
                }
            }
            try {
                IoSteps.before(IoSteps.Step.WRITE, target);
                // The store may be on another file system.
                Files.move(staged, temporary);
                IoSteps.before(IoSteps.Step.RENAME, target);
                boolean free = expected == null ? removeEmptyFolders(target) : isUnchanged(name, expected);
                if (free) {
                    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
                }
                return free;
            } finally {
                Files.deleteIfExists(temporary);
            }
        } catch (IOException cause) {
            throw RekalException.cannot("write " + readable(name), cause);
        }
    }

    /** Returns whether nothing is left at a path. */
    private static boolean removeEmptyFolders(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : SafeFiles.list(path)) {
                if (!removeEmptyFolders(entry)) {
                    return false;
                }
            }
            Files.delete(path);
        }
        return !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    /** Deletes a file, and the folders that this leaves empty, but for the one that the user is in. */
    void delete(String name, Path current) {
        try {
            IoSteps.before(IoSteps.Step.DELETE, path(name));
            Files.deleteIfExists(path(name));
            for (String folder : parentsOf(name).reversed()) {
                if (!current.startsWith(path(folder))) {
                    Files.delete(path(folder));
                }
            }
        } catch (DirectoryNotEmptyException _) {
            // The folders above it are not empty either.
        } catch (IOException cause) {
            throw RekalException.cannot("delete " + readable(name), cause);
        }
    }

    /** Whether a folder holds nothing but some files. */
    boolean holdsOnly(String folder, Collection<String> names) {
        Set<Path> allowed = names.stream()
                .filter(name -> name.startsWith(folder + "/"))
                .map(this::path)
                .collect(Collectors.toSet());
        try (Stream<Path> inside = Files.walk(path(folder))) {
            return inside.allMatch(
                    file -> allowed.contains(file) || Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS));
        } catch (IOException | UncheckedIOException _) {
            return false;
        }
    }
}
