package rekal.index.survival;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** A commit's full hash and its subject. */
@API(status = INTERNAL)
public record NamedCommit(String sha, String subject) {}
