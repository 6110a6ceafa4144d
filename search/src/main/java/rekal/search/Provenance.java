package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.lucene.util.FixedBitSet;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.index.link.CodeStatus;
import rekal.index.link.EditCatalog;
import rekal.index.link.Evidence;
import rekal.index.link.Footprint;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Linker;
import rekal.index.link.Links;
import rekal.index.lucene.Facet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.survival.CodeTracker;
import rekal.search.standing.StandingLookup;

/** What ties a snapshot's sessions to the caller's repository. */
public record Provenance(Repository repository, Links links, CodeTracker tracker) {
    /** The footprints of some groups of sessions, each given as the numbers of its members, its head first. */
    public List<Footprint> footprints(IndexSnapshot snapshot, List<List<Integer>> groups) throws IOException {
        if (links.version().isEmpty()) {
            return Collections.nCopies(groups.size(), Footprint.NONE);
        }
        List<List<EditCatalog.Member>> members = new ArrayList<>();
        for (List<Integer> group : groups) {
            members.add(EditCatalog.members(snapshot, group));
        }
        return tracker.footprints(repository, links, members);
    }

    /** Judges quotes by the caller's HEAD. */
    public StandingLookup standingIn(IndexSnapshot snapshot) {
        return new StandingLookup(snapshot, repository, links, tracker, null);
    }

    /** Judges quotes by another commit. What later commits did does not count, nor does any worktree. An empty hash stands for a time before all commits. */
    public StandingLookup standingIn(IndexSnapshot snapshot, String commit) {
        return new StandingLookup(snapshot, repository, links, tracker, commit);
    }

    /** The sessions that made a commit. */
    FixedBitSet madeBy(IndexSnapshot snapshot, String commit) throws IOException {
        FixedBitSet sessions = new FixedBitSet(snapshot.families().size());
        History history = new History(repository);
        Linker.linksOf(history, EditCatalog.of(snapshot), links, history.withMerged(commit))
                .forEach(linked -> linked.links().forEach(link -> sessions.set(link.member())));
        return sessions;
    }

    /** The sessions that edited a file under this name or an earlier one, or whose own commits changed it. */
    FixedBitSet changed(IndexSnapshot snapshot, Predicate<String> file) throws IOException {
        FixedBitSet sessions = snapshot.sessionsWith(
                Facet.FILE, path -> links.homesOf(path).stream().anyMatch(file));
        for (LinkedCommit commit : links.commits().values()) {
            // A file that no edit names, such as a generated one, is a session's if it ran the commit command.
            commit.links().stream()
                    .filter(link -> link.evidence().contains(Evidence.COMMAND)
                            && commit.files().stream().anyMatch(file))
                    .forEach(link -> sessions.set(link.member()));
        }
        return sessions;
    }

    /** The families whose code is in a state. */
    FixedBitSet inState(IndexSnapshot snapshot, CodeStatus.State state) throws IOException {
        List<List<Integer>> families = snapshot.families().groups();
        List<Footprint> footprints = footprints(snapshot, families);
        FixedBitSet sessions = new FixedBitSet(snapshot.families().size());
        for (int at = 0; at < families.size(); at++) {
            CodeStatus code = footprints.get(at).code();
            if (code != null && code.state() == state) {
                families.get(at).forEach(sessions::set);
            }
        }
        return sessions;
    }
}
