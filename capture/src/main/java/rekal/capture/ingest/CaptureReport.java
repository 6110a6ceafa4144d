package rekal.capture.ingest;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.List;
import org.apiguardian.api.API;

/**
 * What a capture did.
 *
 * @param sessions how many were new or grew
 * @param warnings records that were lost in this capture; the ledger counts them
 * @param problems files and folders that could not be read, and are tried again next time
 */
@API(status = STABLE)
public record CaptureReport(int sessions, List<String> warnings, List<String> problems) {
    public static final CaptureReport NOTHING = new CaptureReport(0, List.of(), List.of());
}
