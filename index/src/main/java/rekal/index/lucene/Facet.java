package rekal.index.lucene;

import java.util.List;
import rekal.capture.ledger.StoredSession;

/** An exact value by which sessions can be selected. */
public enum Facet {
    AUTHOR,
    ACTOR,
    SOURCE,
    BRANCH,
    FILE;

    String field() {
        return "facet." + name();
    }

    List<String> valuesOf(StoredSession session) {
        return switch (this) {
            case AUTHOR -> session.author() == null ? List.of() : List.of(session.author());
            case ACTOR -> List.of(session.actor());
            case SOURCE -> List.of(session.source());
            case BRANCH -> session.branches();

            case FILE -> session.files();
        };
    }
}
