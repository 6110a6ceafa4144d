package rekal.engine;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ingest.CaptureReport;
import rekal.engine.setup.HookState;

/**
 * What {@code init} did.
 *
 * @param store the folder that holds the ledger
 * @param capture null while capture is paused
 */
public record Setup(
        Path store, List<HookState> hooks, @Nullable CaptureReport capture) {}
