package rekal.engine.restore;

import rekal.engine.copy.Copy;

/**
 * What one copy brought back.
 *
 * @param sessions how many were new to the ledger, or grew
 */
public record Restored(Copy copy, int sessions) {}
