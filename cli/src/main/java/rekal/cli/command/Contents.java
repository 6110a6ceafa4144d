package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;

/** The option by which an editor gives a file's text as it has it. */
final class Contents {
    static final String OPTION = "--contents";

    private static final int MOST_BYTES = 8 << 20;

    @Option(
            names = OPTION,
            paramLabel = "FILE",
            description = "Take the file's text from here, such as an editor's unsaved one; - is stdin.")
    @Nullable
    String source;

    /** Null if the option was not given. It reads a little past the largest file, which is then refused. */
    @Nullable
    String read(Invocation invocation) {
        if (source == null) {
            return null;
        }
        try (InputStream in = source.equals("-")
                ? invocation.in()
                : Files.newInputStream(invocation.environment().resolve(source))) {
            return new String(in.readNBytes(MOST_BYTES), UTF_8);
        } catch (IOException cause) {
            throw RekalException.cannot("read " + source, cause);
        }
    }
}
