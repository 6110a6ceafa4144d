package rekal.index.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.index.lucene.CodeAnalyzer;
import rekal.testkit.Sandbox;

class MessageIndexTest {
    private Sandbox sandbox;
    private Repository repository;
    private MessageIndex index;

    @BeforeEach
    void makeARepository(@TempDir Path directory) {
        sandbox = new Sandbox(directory, "repo");
        repository = Repository.open(new Environment(sandbox.folder, sandbox.variables));
        Store.of(repository).create();
        index = new MessageIndex(repository);
    }

    @Test
    void onlyWhatTheProjectsBranchesReachIsFound() {
        assertThat(found("otter")).isEmpty();
        commit("Otter one");
        sandbox.git("branch", "side", sandbox.git("commit-tree", "-p", "HEAD", "-m", "Otter aside", "HEAD^{tree}"));
        sandbox.git("branch", "records", sandbox.git("commit-tree", "-m", "Otter record", "HEAD^{tree}"));
        commit("Otter draft");
        index.advance();
        commit("Otter two", "--amend");
        String next = sandbox.git("commit-tree", "-p", "records", "-m", "Otter next record", "HEAD^{tree}");
        sandbox.git("branch", "--force", "records", next);

        assertThat(found("otter")).containsExactlyInAnyOrder("Otter one", "Otter aside", "Otter two");
        index.advance();
        assertThat(found("otter")).containsExactlyInAnyOrder("Otter one", "Otter aside", "Otter two");
    }

    @Test
    @Tag("long")
    void aLongHistoryIsIndexedNewestFirstWhileItsBranchMoves() {
        StringBuilder stream = new StringBuilder();
        for (int number = 0; number < 2 * MessageIndex.STEP + 10; number++) {
            String subject = number == 0 ? "Otter oldest" : "Step " + number;
            stream.append("commit refs/heads/main\ncommitter Dev <dev@example.com> " + (1_700_000_000 + number)
                    + " +0000\ndata " + subject.length() + "\n" + subject + "\n");
        }
        repository.git().raw(stream.toString(), "fast-import", "--quiet");
        commit("Otter newest");

        assertThat(index.advance()).isTrue();
        assertThat(found("otter")).containsExactly("Otter newest");
        assertThat(index.backlog()).isEqualTo(MessageIndex.STEP + 11);

        // To a commit that is not indexed yet.
        sandbox.git("reset", "--quiet", "--soft", "HEAD~" + (MessageIndex.STEP + 5));
        assertThat(List.of(index.advance(), index.advance(), index.advance())).containsExactly(true, true, false);
        assertThat(found("otter")).containsExactly("Otter oldest");
        try (MessageSnapshot snapshot = index.snapshot(1)) {
            assertThat(snapshot.size()).isEqualTo(MessageIndex.STEP + 6);
        }
    }

    @Test
    @Tag("long")
    void anIndexThatIsDamagedOrRestsOnAPrunedCommitIsMadeAnew() {
        commit("Otter draft");
        index.advance();
        commit("Otter one", "--amend");
        sandbox.git("reflog", "expire", "--expire=now", "--all");
        sandbox.git("prune");
        assertThat(found("otter")).containsExactly("Otter one");

        index.advance();
        Sandbox.filesIn(Store.of(repository).messages()).forEach(file -> Sandbox.write(file, "torn"));
        assertThat(found("otter")).containsExactly("Otter one");
        index.advance();
        try (MessageSnapshot snapshot = index.snapshot(1)) {
            assertThat(snapshot.unsaved()).isZero();
        }
    }

    private void commit(String subject, String... options) {
        sandbox.git(Stream.concat(Stream.of("commit", "--quiet", "--allow-empty", "-m", subject), Stream.of(options))
                .toArray(String[]::new));
    }

    private List<String> found(String word) {
        try (MessageSnapshot snapshot = index.snapshot(10)) {
            return snapshot.withAnyOf(CodeAnalyzer.INSTANCE.words(word), 10).stream()
                    .map(CommitMessage::subject)
                    .toList();
        }
    }
}
