package rekal.dist.agents;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs commands in Linux namespaces whose only network is loopback, and in which no process outlives the command. */
final class Isolation {
    // The shell stays, as process 1, to reap the background processes that end.
    private static final String START = "ip link set lo up && \"$@\"; exit $?";

    private final List<String> unshare;

    private Isolation(List<String> unshare) {
        this.unshare = unshare;
    }

    /** Empty where no namespace can be made. Anyone but root needs a user namespace too. */
    static Optional<Isolation> find(Path home) throws InterruptedException {
        for (List<String> unshare : List.of(List.of("unshare"), List.of("unshare", "--map-root-user"))) {
            Isolation isolation = new Isolation(unshare);
            try {
                if (isolation.builder(home, List.of("true")).start().waitFor() == 0) {
                    return Optional.of(isolation);
                }
            } catch (IOException _) {
                // This system has no unshare.
                break;
            }
        }
        return Optional.empty();
    }

    /** The command starts in the given home folder, and inherits no variable but {@code PATH}. */
    ProcessBuilder builder(Path home, List<String> command) {
        List<String> whole = new ArrayList<>(unshare);
        whole.addAll(List.of("--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", START, "sh"));
        whole.addAll(List.of("env", "-i", "PATH=" + System.getenv("PATH"), "HOME=" + home));
        whole.addAll(command);
        return new ProcessBuilder(whole).directory(home.toFile());
    }
}
