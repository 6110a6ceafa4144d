package rekal.cli.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What a background process needs and Java has no call for. Where the system lacks it too, it is left out. */
final class OperatingSystem {
    private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
    private static final int PRIO_PROCESS = 0;
    private static final int NICEST = 19;
    private static final int MADV_DONTNEED = 4;
    private static final int PRIO_DARWIN_THREAD = 3;
    private static final int PRIO_DARWIN_BG = 0x1000;
    private static final Optional<MethodHandle> SET_PRIORITY =
            function("setpriority", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    private static final Optional<MethodHandle> TRIM = function("malloc_trim", ValueLayout.JAVA_LONG);

    private static final Optional<MethodHandle> CHANGE_FOLDER = function("chdir", ValueLayout.ADDRESS);

    private static final Optional<MethodHandle> ADVISE =
            function("madvise", ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT);

    private OperatingSystem() {}

    /** On Linux, priority belongs to a thread even when it is asked of the process. */
    static void lowerThreadPriority() {
        SET_PRIORITY.ifPresent(
                function -> call(function, MAC ? PRIO_DARWIN_THREAD : PRIO_PROCESS, 0, MAC ? PRIO_DARWIN_BG : NICEST));
    }

    /** Where this process's folder is now. Java knows only the path that it had at the start. */
    static Optional<Path> workingFolder() {
        try {
            return Optional.of(Path.of("/proc/self/cwd").toRealPath());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** A disk cannot be unmounted while a process has its working folder there. */
    static void leaveWorkingFolder() {
        try (Arena arena = Arena.ofConfined()) {
            CHANGE_FOLDER.ifPresent(function -> call(function, arena.allocateFrom("/")));
        }
    }

    static void releaseMemory() {
        System.gc();
        TRIM.ifPresent(function -> call(function, 0L));
    }

    /**
     * A JVM cannot unload the libraries of the model and the ledger, but it can let go of their pages. They come back from the system's
     * cache. No other thread may be loading one meanwhile.
     */
    static void releaseLibraries() {
        try {
            CleanMapping.allIn(Files.readString(Path.of("/proc/self/smaps"), ISO_8859_1))
                    .forEach(clean -> ADVISE.ifPresent(
                            function -> call(function, clean.address(), clean.length(), MADV_DONTNEED)));
        } catch (IOException _) {
            // Only Linux tells.
        }
    }

    private static Optional<MethodHandle> function(String name, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.defaultLookup()
                .find(name)
                .map(address ->
                        linker.downcallHandle(address, FunctionDescriptor.of(ValueLayout.JAVA_INT, parameters)));
    }

    private static void call(MethodHandle function, Object... arguments) {
        try {
            function.invokeWithArguments(arguments);
        } catch (Throwable cause) {
            throw new AssertionError("a C function throws nothing", cause);
        }
    }
}
