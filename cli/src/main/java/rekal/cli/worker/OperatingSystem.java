package rekal.cli.worker;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** Two courtesies of a background process that Java has no call for. Where the system lacks one, it is left out. */
final class OperatingSystem {
    private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
    private static final int PRIO_PROCESS = 0;
    private static final int NICEST = 19;
    private static final int PRIO_DARWIN_THREAD = 3;
    private static final int PRIO_DARWIN_BG = 0x1000;
    private static final Optional<MethodHandle> SET_PRIORITY =
            function("setpriority", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    private static final Optional<MethodHandle> TRIM = function("malloc_trim", ValueLayout.JAVA_LONG);

    private OperatingSystem() {}

    /** On Linux, priority belongs to a thread even when it is asked of the process. */
    static void lowerThreadPriority() {
        SET_PRIORITY.ifPresent(
                function -> call(function, MAC ? PRIO_DARWIN_THREAD : PRIO_PROCESS, 0, MAC ? PRIO_DARWIN_BG : NICEST));
    }

    static void releaseMemory() {
        System.gc();
        TRIM.ifPresent(function -> call(function, 0L));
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
