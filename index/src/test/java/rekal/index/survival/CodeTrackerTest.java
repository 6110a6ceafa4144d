package rekal.index.survival;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.link.EditCatalog;
import rekal.index.link.InLinkedRepository;
import rekal.index.link.Links;
import rekal.index.link.LinksFile;
import rekal.testkit.Sandbox;

/** The fate of each written line. {@code RETRY} has six lines that tell something, and {@code CACHE} four. */
class CodeTrackerTest extends InLinkedRepository {
    private Store store;
    private CodeTracker tracker;

    @BeforeEach
    void makeTracker() {
        store = Store.of(open());
        SafeFiles.createFolder(store.index());
        tracker = new CodeTracker(store);
    }

    private String fates(int session) {
        return fates(session, null);
    }

    /** Such as "4 alive, 2 removed in Tune", of the session's first edit. */
    private String fates(int session, String commit) {
        return tracker.trace(open(), links(), commit, List.of(familyOf(session))).getFirst().getFirst().lines().stream()
                .map(line -> line.fate().name().toLowerCase(Locale.ROOT)
                        + (line.fate() == TracedLine.Fate.REMOVED && line.removedIn() != null
                                ? " in " + tracker.subjectOf(open(), line.removedIn())
                                : ""))
                .collect(Collectors.groupingBy(fate -> fate, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(fate -> fate.getValue() + " " + fate.getKey())
                .collect(Collectors.joining(", "));
    }

    private int retries() {
        int session = agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        return session;
    }

    private String change(String subject, String text) {
        timeline.type("Retry.java", text);
        return timeline.commit(subject);
    }

    @Test
    void aRevertRemovesAndItsRevertBringsBack() {
        int session = agentWrites("Retry.java", RETRY);
        assertThat(fates(session)).isEqualTo("7 uncommitted");
        String landed = timeline.commit("Retry");
        assertThat(fates(session)).isEqualTo("6 alive");

        String revert = timeline.later("revert", "--no-edit", "HEAD");
        assertThat(fates(session)).isEqualTo("6 removed in Revert \"Retry\"");
        timeline.later("revert", "--no-edit", "HEAD");
        assertThat(fates(session)).isEqualTo("6 alive");
        change("Rewrite", CACHE);
        assertThat(fates(session)).isEqualTo("6 removed in Rewrite");

        assertThat(fates(session, landed + "^")).isEqualTo("6 unmerged");
        assertThat(fates(session, landed)).isEqualTo("6 alive");
        assertThat(fates(session, revert)).isEqualTo("6 removed in Revert \"Retry\"");
        assertThat(fates(session, "")).isEqualTo("6 unmerged");
    }

    @Test
    void linesAreFollowedThroughMovesRenamesAndFormatters() {
        int session = retries();
        String renamed = RETRY.replace("MAX_DELAY", "MAX_PAUSE").replace("nextDelay", "nextDelayFor");
        change("Rename", renamed);
        assertThat(fates(session)).isEqualTo("6 alive");

        String wrapped = renamed.replace("Math.min(", "Math.min(\n").replace("toMillis(), ", "toMillis(),\n");
        change("Format", wrapped);
        assertThat(fates(session)).isEqualTo("6 alive");

        String constant = "    static final int MAX_ATTEMPTS = 12;\n";
        timeline.type("Limits.java", "final class Limits {\n" + constant + "}\n");
        change("Move a constant", wrapped.replace(constant, ""));
        repository.git("mv", "Retry.java", "Backoff.java");
        timeline.commit("Move the file");
        assertThat(fates(session)).isEqualTo("6 alive");

        repository.git("rm", "--quiet", "Backoff.java");
        timeline.commit("Drop the backoff");
        assertThat(fates(session)).isEqualTo("1 alive, 5 removed in Drop the backoff");
    }

    @Test
    void anotherValueOrACommentIsNoTouchUp() {
        int session = retries();
        String tuned = RETRY.replace("= 12", "= 20");
        change("Tune", tuned);
        change("Switch off", tuned.replace("        long ceiling", "        // long ceiling"));

        assertThat(fates(session)).isEqualTo("4 alive, 1 removed in Switch off, 1 removed in Tune");
    }

    @Test
    void aLongerNumberOrAnotherConditionIsNoTouchUp() {
        List<String> before = List.of(
                "static final int MAX_DELIVERY_RETRY_ATTEMPTS = 3;",
                "static final int SECONDS_BETWEEN_HEALTH_CHECKS = 5;",
                "double shareOfRequestsThatAreTraced = 7;",
                "boolean mayEnter = user.isAdministrator() && request.isFromIntranet();",
                "if (response.statusOfTheUpload() == Status.ACCEPTED) return;",
                "if (account.isSuspendedByOperator()) throw new Refusal();",
                "connectionPool.resizeBetween(minimum(11), maximum(44));");
        List<String> after = List.of(
                before.get(0).replace("3", "30"),
                before.get(1).replace("5", "5 * 60"),
                before.get(2).replace("7", "7.5"),
                before.get(3).replace("&&", "||"),
                before.get(4).replace("==", "!="),
                before.get(5).replace("(account", "(!account"),
                "connectionPool.resizeBetween(minimum(44), maximum(11));");
        int session = agentWrites("Retry.java", String.join("\n", before) + "\n");
        timeline.commit("Retry");
        change("Tune", String.join("\n", after) + "\n");

        assertThat(fates(session)).isEqualTo("7 removed in Tune");
    }

    @Test
    void aBranchCountsOnceItIsSquashedWhetherOrNotItIsKept() {
        repository.git("switch", "--quiet", "--create", "topic");
        int session = retries();
        change("Tune", RETRY.replace("= 12", "= 20"));
        repository.git("switch", "--quiet", "main");
        assertThat(fates(session)).isEqualTo("1 removed in Tune, 5 unmerged");

        repository.git("merge", "--quiet", "--squash", "topic");
        timeline.commit("Retry (#1)");
        assertThat(fates(session)).isEqualTo("5 alive, 1 removed in Tune");
        repository.git("branch", "--quiet", "-D", "topic");
        assertThat(fates(session)).isEqualTo("5 alive, 1 uncommitted");

        change("Rewrite", CACHE);
        assertThat(fates(session)).isEqualTo("5 removed in Rewrite, 1 uncommitted");
    }

    @Test
    void aRemovalOnAnotherBranchDoesNotCount() {
        int session = retries();
        repository.git("switch", "--quiet", "--create", "topic");
        change("Rewrite", CACHE);
        assertThat(fates(session)).isEqualTo("6 removed in Rewrite");

        repository.git("switch", "--quiet", "main");
        assertThat(fates(session)).isEqualTo("6 alive");
    }

    @Test
    void whatASessionMovesBeforeItCommitsHasLanded() {
        int session = agentWrites("Draft.java", CACHE);
        SafeFiles.delete(repository.folder.resolve("Draft.java"));
        writes(session, "Cache.java", CACHE);
        timeline.commit("Cache");

        assertThat(fates(session)).startsWith("4 alive");
    }

    @Test
    void aDraftIsNotCreditedWithTheFewLinesThatItsSuccessorRepeats() {
        int session = agentWrites("Retry.java", RETRY);
        writes(
                session,
                "Retry.java",
                "final class Retry {\n    static final Duration PAUSE = Duration.ofSeconds(5);\n}\n");
        timeline.commit("Retry");

        assertThat(fates(session)).isEqualTo("5 uncommitted");
    }

    @Test
    void whatIsSavedOrDamagedGivesTheSameFates() {
        int session = retries();
        change("Tune", RETRY.replace("= 12", "= 20"));
        tracker.prepare(open(), links(), new EditCatalog("test", familyOf(session)));
        new LinksFile(store).write(links());
        assertThat(SafeFiles.list(store.landed())).hasSize(1);
        assertThat(new LinksFile(store).read().changes())
                .usingRecursiveComparison()
                .isEqualTo(links().changes());

        tracker = new CodeTracker(store);
        assertThat(fates(session)).isEqualTo("5 alive, 1 removed in Tune");

        Sandbox.write(store.survival(), "damaged");
        SafeFiles.list(store.landed()).forEach(file -> Sandbox.write(file, "damaged"));
        tracker = new CodeTracker(store);
        assertThat(fates(session)).isEqualTo("5 alive, 1 removed in Tune");

        tracker.prepare(open(), Links.none(), new EditCatalog("test", List.of()));
        assertThat(SafeFiles.list(store.landed())).isEmpty();
    }
}
