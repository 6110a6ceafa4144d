package rekal.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.RekalException;

/** The files of a work tree, by names that have one character for each byte, as {@link Git#raw} gives them. */
record WorkFiles(Path root) {
    /** What a snapshot takes for a link's mode. */
    static final int LINK = 0;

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

    /** Deletes a file, and the folders that this leaves empty, but for the one that the user is in. */
    void delete(String name, Path current) {
        try {
            Files.deleteIfExists(path(name));
            for (String folder : parentsOf(name).reversed()) {
                if (!current.startsWith(path(folder))) {
                    Files.delete(path(folder));
                }
            }
        } catch (DirectoryNotEmptyException _) {
            // Nor is any above it.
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
