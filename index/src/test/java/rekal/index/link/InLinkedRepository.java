package rekal.index.link;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** Gives each test a git repository, and sessions that are nothing but their edits and commands. There is no ledger. */
public abstract class InLinkedRepository {
    protected Sandbox repository;
    protected Timeline timeline;

    private final List<EditCatalog.Member> members = new ArrayList<>();
    private Links links = Links.none();

    @BeforeEach
    void makeRepository(@TempDir Path directory) {
        repository = new Sandbox(directory, "repo");
        timeline = new Timeline(repository);
    }

    /** Returns the number of a new session. */
    protected int session() {
        return subagentOf(members.size());
    }

    protected int subagentOf(int parent) {
        int number = members.size();
        CodeChanges work = new CodeChanges(new ArrayList<>(), new ArrayList<>());
        members.add(new EditCatalog.Member(number, parent, number, work));
        return number;
    }

    /** A new session writes a file. */
    protected int agentWrites(String file, String text) {
        return writes(session(), file, text);
    }

    protected int writes(int session, String file, String text) {
        timeline.type(file, text);
        return records(session, file, text);
    }

    /** Gives a session an edit a minute later, and leaves the file as it is. */
    protected int records(int session, String file, String text) {
        timeline.pass(Duration.ofMinutes(1));
        long[] lines = text.lines()
                .filter(line -> !line.isBlank())
                .mapToLong(Hashes::line)
                .toArray();
        workOf(session).edits().add(new CodeChanges.Edit(0, timeline.now().toEpochMilli(), file, lines));
        return session;
    }

    protected CodeChanges workOf(int session) {
        return members.get(session).work();
    }

    protected List<EditCatalog.Member> familyOf(int session) {
        return members.stream().filter(member -> member.family() == session).toList();
    }

    protected Repository open() {
        return Repository.open(new Environment(repository.folder, repository.variables));
    }

    /** Brings the last links up to date. */
    protected Links links() {
        History history = new History(open());
        links = new Relinking(history, new EditCatalog("test", members))
                .update(history.tips(), links, Integer.MAX_VALUE, Progress.NONE)
                .orElseThrow();
        return links;
    }

    /** The families that made a commit, or those that a merge brought in. */
    protected List<Integer> madeBy(String commit) {
        Links current = links();
        return new History(open())
                .withMerged(repository.git("rev-parse", commit)).stream()
                        .flatMap(sha -> Stream.ofNullable(current.commits().get(sha)))
                        .flatMap(linked -> linked.links().stream())
                        .map(LinkedCommit.Link::family)
                        .distinct()
                        .toList();
    }
}
