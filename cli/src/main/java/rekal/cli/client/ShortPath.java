package rekal.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A name for a socket that is short enough to bind or connect to. A socket's path may be only about 100 bytes long. */
public final class ShortPath implements AutoCloseable {
    private static final int LONGEST = 100;

    private final Path socket;
    private final @Nullable Path link;

    private ShortPath(Path socket, @Nullable Path link) {
        this.socket = socket;
        this.link = link;
    }

    /** A longer one is reached through a link to its folder, which lasts until this is closed. */
    public static ShortPath of(Path socket) throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= LONGEST) {
            return new ShortPath(socket, null);
        }
        if (Files.isDirectory(Path.of(".")) && Files.isSameFile(Path.of("."), socket.getParent())) {
            return new ShortPath(socket.getFileName(), null);
        }
        // TMPDIR may be long too.
        Path link = Files.createTempDirectory(Path.of("/tmp"), "rekal").resolve("to");
        return new ShortPath(Files.createSymbolicLink(link, socket.getParent()).resolve(socket.getFileName()), link);
    }

    public UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of(socket);
    }

    @Override
    public void close() throws IOException {
        if (link != null) {
            Files.delete(link);
            Files.delete(requireNonNull(link.getParent()));
        }
    }
}
