package rekal.cli.output;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import rekal.search.standing.Standing;

/** The marks of one answer's dead quotes. A commit's subject is given only the first time. */
final class StandingText {
    private final Console console;
    private final Set<Standing> given = new HashSet<>();

    StandingText(Console console) {
        this.console = console;
    }

    /** Empty if the quote can be taken as it is. */
    Optional<String> line(Standing standing, String indent) {
        return (given.add(standing) ? standing : standing.withSubject(null))
                .warning()
                .map(warning -> indent + console.styled(Style.REMOVED, "[" + Text.oneLine(warning) + "]"));
    }
}
