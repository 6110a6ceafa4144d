package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.lucene.util.FixedBitSet;
import rekal.capture.git.AuthorNames;
import rekal.capture.git.Repository;
import rekal.index.lucene.Facet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.PieceRole;
import rekal.search.query.PathPattern;
import rekal.search.rank.Scope;

/** Applies filters to the sessions of one snapshot. */
public record SessionFilter(IndexSnapshot snapshot, Provenance provenance) {
    /** The numbers of the sessions that have a passage which passes. A subagent counts for its parent, unless agents are asked for. */
    public Set<Integer> passing(Filters filters) throws IOException {
        return scopeOf(filters).groups();
    }

    Scope scopeOf(Filters filters) throws IOException {
        return new Scope(
                snapshot,
                selections(filters),
                filters.actor(),
                filters.role() == null ? List.of(PieceRole.values()) : List.of(PieceRole.of(filters.role())),
                filters.sinceMillis(),
                filters.untilMillis());
    }

    /** For each filter on sessions, those that pass it. */
    private List<FixedBitSet> selections(Filters filters) throws IOException {
        List<FixedBitSet> selections = new ArrayList<>();
        if (filters.file() != null) {
            selections.add(provenance.changed(snapshot, new PathPattern(filters.file())));
        }
        if (filters.commit() != null) {
            selections.add(provenance.madeBy(snapshot, filters.commit()));
        }
        if (filters.state() != null) {
            selections.add(provenance.inState(snapshot, filters.state()));
        }
        if (filters.source() != null) {
            selections.add(snapshot.sessionsWith(Facet.SOURCE, filters.source()::equals));
        }
        if (filters.branch() != null) {
            selections.add(snapshot.sessionsWith(Facet.BRANCH, filters.branch()::equals));
        }
        if (filters.author() != null) {
            selections.add(snapshot.sessionsWith(Facet.AUTHOR, byAuthor(filters.author(), provenance.repository())));
        }
        return selections;
    }

    /**
     * Tests addresses. A whole address must match whole, or ann@example.com would find joann@example.com. What is part of no
     * author's address is taken for a name too.
     */
    static Predicate<String> byAuthor(String author, Repository repository) {
        String wanted = author.toLowerCase(Locale.ROOT);
        AuthorNames authors = new AuthorNames(repository);
        Set<String> named =
                wanted.contains("@") || authors.anyAddressContains(wanted) ? Set.of() : authors.named(wanted);
        return address -> {
            String email = address.toLowerCase(Locale.ROOT);
            return wanted.indexOf('@') > 0 ? email.startsWith(wanted) : email.contains(wanted) || named.contains(email);
        };
    }
}
