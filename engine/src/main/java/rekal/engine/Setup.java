package rekal.engine;

import static org.apiguardian.api.API.Status.STABLE;

import java.nio.file.Path;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.ingest.CaptureReport;
import rekal.engine.setup.HookState;

/**
 * What {@code init} did.
 *
 * @param store the folder that holds the ledger
 * @param capture null while capture is paused
 */
@API(status = STABLE)
public record Setup(
        Path store, List<HookState> hooks, @Nullable CaptureReport capture) {}
