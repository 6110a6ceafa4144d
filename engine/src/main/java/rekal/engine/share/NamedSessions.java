package rekal.engine.share;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Ulid;
import rekal.engine.core.ReadView;

/** Finds the sessions that the user names for sharing, and refuses those that are not this clone's to share. */
final class NamedSessions {
    private NamedSessions() {}

    /** Their ids. It captures first, since a session that made no commit may not be stored yet. */
    static Set<String> of(List<String> names, ReadView view) {
        if (names.isEmpty()) {
            return Set.of();
        }
        view.captureNewTurns("watch");
        Set<String> ids = new HashSet<>();
        for (String name : names) {
            String id = view.ledger(ledger -> resolve(name, ledger));
            List<String> family = familyOf(id, view);
            if (!family.getFirst().equals(id)) {
                throw new RekalException("'" + name + "' is a subagent, which is shared with its session. Name that: "
                        + Ulid.shorten(family.getFirst()) + ".");
            }
            view.ledger(ledger -> whyNotOwn(family, view.repository(), ledger)).ifPresent(reason -> {
                throw new RekalException("'" + name + "' " + reason);
            });
            ids.add(id);
        }
        return ids;
    }

    private static String resolve(String name, Ledger ledger) {
        // Every id starts with the empty text.
        return Optional.of(name)
                .filter(prefix -> !prefix.isBlank())
                .flatMap(new SessionNames(ledger)::resolve)
                .orElseThrow(() ->
                        new RekalException("'" + name + "' names no session. 'rekal search' shows sessions' ids."));
    }

    /** The ids of a session's family, with that of its root first. */
    private static List<String> familyOf(String id, ReadView view) {
        return view.index((snapshot, _) -> {
            List<String> family = new ArrayList<>();
            for (int number = 0; number < snapshot.families().size(); number++) {
                if (snapshot.session(number).id().equals(id)) {
                    for (int member :
                            snapshot.families().group(snapshot.families().root(number))) {
                        family.add(snapshot.session(member).id());
                    }
                }
            }
            return family.isEmpty() ? List.of(id) : family;
        });
    }

    private static Optional<String> whyNotOwn(List<String> family, Repository repository, Ledger ledger) {
        if (family.stream().noneMatch(SealedRows.lastOwnBatches(ledger)::containsKey)) {
            return Optional.of("is a teammate's session. Only the clone that captured it can share it.");
        }
        return Optional.of("was restored from another of your clones, which still exists. Share it from there.")
                .filter(_ -> UnsharedRows.borrowedSessions(repository, ledger).contains(family.getFirst()));
    }
}
