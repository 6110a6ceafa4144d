package rekal.cli.worker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.cli.client.Commands;
import rekal.cli.client.WorkerClient;
import rekal.engine.Background;

/**
 * The socket in the user's state folder on which a host takes further repositories, and hears the questions for those that doze. Each build of rekal has its own. A
 * process that can neither reach it nor take it, as in a sandbox, serves its one repository alone.
 */
final class HostSocket implements AutoCloseable {
    /** The longest that another host may take to start listening, or to leave. */
    private static final Duration CHANGE_OVER = Duration.ofSeconds(3);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(15);

    private final Environment environment;
    private @Nullable Path socket;
    private FileMutex.@Nullable Held claim;
    private @Nullable Server server;

    HostSocket(Environment environment) {
        this.environment = environment;
    }

    /** Returns whether a host now serves the environment's store. If none does, this takes the socket where it can. */
    boolean passOn() {
        try {
            Path place = Background.hostSocket(
                    environment,
                    Build.of(environment).identity()
                            + environment.variable("REKAL_JAVA_OPTIONS").orElse(""));
            socket = place;
            for (long deadline = System.nanoTime() + CHANGE_OVER.toNanos();
                    System.nanoTime() - deadline < 0;
                    LockSupport.parkNanos(POLL.toNanos())) {
                claim = Background.claimHostSocket(place).orElse(null);
                if (claim != null) {
                    return false;
                }
                Optional<Commands.Outcome> answer = ask(place);
                if (answer.isPresent()) {
                    return answer.get().exitCode() == 0;
                }
            }
        } catch (RekalException | ExecutionException | TimeoutException _) {
            // The state folder cannot be written, or the host is stuck.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private Optional<Commands.Outcome> ask(Path place)
            throws ExecutionException, InterruptedException, TimeoutException {
        FutureTask<Optional<Commands.Outcome>> asking =
                new FutureTask<>(() -> WorkerClient.ask(place, environment, Request.FOR_WORKER, ""));
        Thread.ofPlatform().daemon().start(asking);
        return asking.get(ANSWER_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }

    synchronized void listen(Function<Request, Optional<Reply>> answers) {
        if (claim != null && socket != null) {
            server = Server.start(socket, answers, _ -> {}, (_, _) -> close());
        }
    }

    /** Empty unless this process listens there. */
    synchronized Optional<Path> path() {
        return Optional.ofNullable(socket).filter(_ -> server != null && server.isListening());
    }

    /** Does not wait for answers, since those wait for the host. */
    @Override
    public synchronized void close() {
        if (server != null) {
            server.stopListening();
        }
        if (claim != null) {
            claim.close();
        }
        server = null;
        claim = null;
    }
}
