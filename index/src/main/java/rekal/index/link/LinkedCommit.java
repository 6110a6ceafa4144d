package rekal.index.link;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A commit, and the families that made it, best first. Times are epoch milliseconds.
 *
 * @param fingerprint the sum of its added lines' hashes less that of its removed ones, so that its inverse is known
 * @param respelt maps the hash of an added line to the hash of {@linkplain WrittenLines the form that an edit wrote},
 *     where the two differ. Both are cut to 32 bits, as in reports
 */
public record LinkedCommit(
        String sha,
        long authored,
        long committed,
        long fingerprint,
        List<String> files,
        Map<Integer, Integer> respelt,
        List<Link> links) {
    /**
     * A family's part in a commit.
     *
     * @param family the number of the session that the others work for
     * @param member the number of the session or subagent that did most
     * @param turn that member's turn before the edit or command that counts most
     * @param time when that was
     * @param lines the weight of the lines that the family wrote
     */
    public record Link(int family, Set<Evidence> evidence, float lines, int member, int turn, long time) {}

    public Optional<Link> of(int family) {
        return links.stream().filter(link -> link.family() == family).findFirst();
    }
}
