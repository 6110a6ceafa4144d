package rekal.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** Shows a long text on a terminal. */
@FunctionalInterface
public interface Pager {
    /** Runs the pager as a child of this process. */
    Pager PROCESS = (command, text) -> {
        try {
            ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", command)
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            builder.environment().putIfAbsent("LESS", "FRX");
            Process process = builder.start();
            try (OutputStream input = process.getOutputStream()) {
                input.write(text.getBytes(UTF_8));
            } catch (IOException _) {
                // The reader quit before the end.
            }
            return process.waitFor() != Pager.NOT_FOUND;
        } catch (IOException _) {
            return false;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return true;
        }
    };

    /** The shell's exit code for a program that is not installed. */
    int NOT_FOUND = 127;

    /** Returns false if the text was not shown, and has to be printed. */
    boolean show(String command, String text);
}
