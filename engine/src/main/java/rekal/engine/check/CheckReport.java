package rekal.engine.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.search.check.Finding;

/**
 * What a check found, best first.
 *
 * @param files how many the change has
 * @param decisions the earlier decisions that the conversation behind the change knowingly reversed
 * @param more how many findings were left out for the limit
 */
public record CheckReport(int files, List<Finding> findings, List<Finding> decisions, int more) {
    static CheckReport of(int files, List<Finding> all, int limit) {
        Map<Boolean, List<Finding>> byKnown =
                all.stream().collect(Collectors.partitioningBy(finding -> finding.reversal() != null));
        List<Finding> findings = requireNonNull(byKnown.get(false));
        return new CheckReport(
                files,
                findings.stream().limit(limit).toList(),
                requireNonNull(byKnown.get(true)).stream().limit(limit).toList(),
                Math.max(0, findings.size() - limit));
    }
}
