package rekal.cli.worker;

import java.nio.file.Path;
import java.time.Duration;
import rekal.capture.Environment;

/** What a host keeps for one store: a {@link Worker} while it is in use, and a {@link Dozer} between times. */
interface Resident {
    /** The store's folder. */
    Path folder();

    /** What the worker was started with. It is never a caller's, whose settings may be meant for one command. */
    Environment environment();

    Duration unusedFor();

    /** Has it give up its store soon. */
    void leave(String reason);
}
