package rekal.capture.ingest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Repository;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;

/** Gives a branch to the turns of an agent that records none: that of their commit, or else the one that is checked out. */
final class BranchFiller {
    private final Repository repository;
    private final Places places;
    private final Capture.Occasion occasion;
    private final Map<Path, Optional<String>> checkedOut = new ConcurrentHashMap<>();

    BranchFiller(Repository repository, Places places, Capture.Occasion occasion) {
        this.repository = repository;
        this.places = places;
        this.occasion = occasion;
    }

    EventSink filling(Transcript transcript, EventSink sink) {
        if (transcript.agent().recordsBranch()) {
            return sink;
        }
        Path workTree = places.workTreeOf(transcript.file().folder()).orElse(repository.root());
        return event -> sink.accept(
                switch (event) {
                    case Event.Turn turn ->
                        new Event.Turn(
                                turn.session(),
                                turn.key(),
                                turn.role(),
                                turn.text(),
                                turn.time(),
                                at(workTree, turn.time()),
                                turn.parent());
                    case Event.ToolCall call ->
                        new Event.ToolCall(
                                call.session(),
                                call.key(),
                                call.call(),
                                call.time(),
                                at(workTree, call.time()),
                                call.use());
                    default -> event;
                });
    }

    private @Nullable String at(Path workTree, @Nullable Instant time) {
        if (time != null && occasion.workTrees().equals(List.of(workTree))) {
            for (CommitPoint commit : occasion.commits()) {
                if (!commit.time().isBefore(time)) {
                    return commit.branch();
                }
            }
        }
        return checkedOut.computeIfAbsent(workTree, this::branchOf).orElse(null);
    }

    private Optional<String> branchOf(Path workTree) {
        return Files.exists(workTree.resolve(".git"))
                ? repository.in(workTree).git().run("symbolic-ref", "--quiet", "HEAD").lines().stream()
                        .findFirst()
                        .map(Repository::branchOf)
                : Optional.empty();
    }
}
