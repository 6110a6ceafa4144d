package rekal.index.survival;

/** A commit's full hash and its subject. */
public record NamedCommit(String sha, String subject) {}
