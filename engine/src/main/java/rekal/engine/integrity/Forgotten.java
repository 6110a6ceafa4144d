package rekal.engine.integrity;

import java.util.List;
import java.util.Set;

/**
 * What {@code forget} takes, or took, out of the ledger.
 *
 * @param rows turns, titles, tool calls and the like
 * @param transcripts the agents' own files that still have it
 * @param snapshots the ids of those that still have it
 * @param othersHold whether another clone's packs on a remote have it
 */
public record Forgotten(
        int rows,
        int turns,
        Set<String> sessions,
        List<String> transcripts,
        List<String> snapshots,
        boolean othersHold) {}
