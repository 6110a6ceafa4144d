package rekal.engine.share;

import java.util.List;

/**
 * What a sync brought. {@code rekal sync --json} prints these fields.
 *
 * @param clones how many others share through the remote
 * @param sessions how many were new or grew
 * @param forgotten how many rows lost text that their author has taken back
 * @param refused each pack that was not taken, with the reason
 */
public record Incoming(
        String remote,
        int clones,
        int packs,
        int sessions,
        long turns,
        int notes,
        int forgotten,
        List<String> refused) {}
