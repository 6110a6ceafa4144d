package rekal.engine.restore;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import rekal.engine.copy.Copy;

/**
 * What one copy brought back.
 *
 * @param sessions how many were new to the ledger, or grew
 */
@API(status = INTERNAL)
public record Restored(Copy copy, int sessions) {}
