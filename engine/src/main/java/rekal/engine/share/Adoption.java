package rekal.engine.share;

import java.util.List;

/**
 * Another clone's ref, as it is taken over.
 *
 * @param authors the addresses that its sessions name
 * @param outgoing what the ref holds afterwards. It {@link Outgoing#rewrites rewrites} unless it is left as it is
 * @param gone whether the remote has lost the ref
 */
public record Adoption(String cloneId, List<String> authors, boolean gone, Outgoing outgoing) {}
