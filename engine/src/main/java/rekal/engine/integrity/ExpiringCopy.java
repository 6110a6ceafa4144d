package rekal.engine.integrity;

import org.jspecify.annotations.Nullable;

/**
 * The copy of a gone clone, with how many of its sessions and turns an expiry takes text from.
 *
 * @param repository where that clone was; null if that is not known
 */
public record ExpiringCopy(String id, @Nullable String repository, int sessions, int turns) {}
