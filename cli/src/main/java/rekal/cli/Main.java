package rekal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.capture.Environment;
import rekal.cli.command.Cli;
import rekal.cli.command.Invocation;
import rekal.cli.output.Pager;
import rekal.cli.worker.Host;
import rekal.engine.WarmStart;
import rekal.engine.core.Engine;

/** The entry point of the process, and the only class that sets properties of the JVM. */
public final class Main {
    private static final Set<String> READING_THE_INDEX =
            Set.of("search", "why", "blame", "show", "log", "digest", "report", "hook");
    private static final Set<String> READING_THE_STORE = Set.of("freeze", "sync", "status", "checkpoint", "init");

    private Main() {}

    public static void main(String[] arguments) {
        // Lucene advises through java.util.logging, which without a handler stays silent.
        System.setProperty("java.util.logging.config.file", "/dev/null");
        Optional.ofNullable(System.getProperty("rekal.home"))
                .ifPresent(home -> useUnpackedLibraries(Path.of(home, "native")));
        Environment environment = new Environment(Path.of(""), System.getenv());
        if (arguments.length == 2 && arguments[0].equals("train")) {
            // Returns, as the JVM writes what it has learnt only at an orderly exit.
            Training.run(environment.in(Path.of(arguments[1])));
            return;
        }
        String command = arguments.length == 0 ? "" : arguments[0];
        if (READING_THE_INDEX.contains(command) || READING_THE_STORE.contains(command)) {
            WarmStart.begin(READING_THE_INDEX.contains(command));
        }
        Heap.watch();
        int exitCode = List.of(arguments).equals(List.of("worker"))
                ? Host.run(environment, ProcessHandle.current().pid())
                : Cli.run(new Invocation(
                        List.of(arguments),
                        environment,
                        System.in,
                        new FileOutputStream(FileDescriptor.out),
                        new FileOutputStream(FileDescriptor.err),
                        READING_THE_INDEX.contains(command) ? Engine::openForOneCommand : Engine::open,
                        Pager.PROCESS));
        // exit() would run DuckDB's destructors, while a capture that a search gave up on may still be using it.
        Runtime.getRuntime().halt(exitCode);
    }

    private static void useUnpackedLibraries(Path folder) {
        System.setProperty("onnxruntime.native.path", folder.toString());
        System.setProperty("org.sqlite.lib.path", folder.toString());
        System.setProperty(
                "ZstdNativePath",
                folder.resolve(System.mapLibraryName("zstd-jni")).toString());
    }
}
