package rekal.capture.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import rekal.capture.RekalException;

/** Reads the texts that are bundled with rekal's classes. */
public final class Resources {
    private Resources() {}

    public static String text(Class<?> owner, String name) {
        try (InputStream stream = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException cause) {
            throw RekalException.cannot("read rekal's own " + name, cause);
        }
    }
}
