package rekal.cli.worker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** What a host keeps for one store: a {@link Worker} while it is in use, and a {@link Dozer} between times. */
interface Resident {
    /** The store's folder. */
    Path folder();

    /** Takes a request that came through the store's link to the host. Empty if the caller must run the command itself. */
    Optional<Reply> take(Request request);

    Duration unusedFor();

    /** Has it give up its store soon. */
    void leave(String reason);
}
