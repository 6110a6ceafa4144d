package rekal.engine.integrity;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Set;
import org.apiguardian.api.API;

/**
 * What {@code forget} takes, or took, out of the ledger.
 *
 * @param rows turns, titles, tool calls and the like
 * @param transcripts the agents' own files that still have it
 * @param snapshots the ids of those that still have it
 * @param othersHold whether another clone's packs on a remote have it
 */
@API(status = INTERNAL)
public record Forgotten(
        int rows,
        int turns,
        Set<String> sessions,
        List<String> transcripts,
        List<String> snapshots,
        boolean othersHold) {}
