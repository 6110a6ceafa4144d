package rekal.engine.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.reader.OwnOutput;
import rekal.engine.InEngineRepository;
import rekal.engine.notes.Noting;
import rekal.search.check.Finding;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class ChecksTest extends InEngineRepository {
    private static final String REASON =
            "The LIFETIME of an AccountCache entry is 30 seconds, because a suspension must take effect on every server quickly.";

    private static final String OTHER_REASON =
            "The LIFETIME of an AccountCache entry is 30 seconds, because the load balancer must agree with it.";

    private static final String LONGER = CACHE.replace("(30)", "(600)");
    private static final String SHORTCUT = "    static final Map<String, Account> SHARED = new HashMap<>();\n";
    private static final String WITH_SHORTCUT = CACHE.replace("    static boolean", SHORTCUT + "    static boolean");

    private Timeline work;

    @BeforeEach
    void begin() {
        work = new Timeline(repository);
    }

    private CheckReport check(String target, boolean staged) {
        repository.checkpoint();
        return repository.read(view -> new Checks(view).of(new CheckRequest(target, staged, 5)));
    }

    private List<Finding> findings() {
        return check(null, false).findings();
    }

    private static String summary(Finding finding) {
        return finding.kind().label() + " " + finding.path() + ":" + finding.line() + " "
                + finding.reason().text();
    }

    private List<String> summaries() {
        return findings().stream().map(ChecksTest::summary).toList();
    }

    private ClaudeTranscript explains() {
        ClaudeTranscript session =
                work.next(work.agentWrites("Cache.java", CACHE)).assistant(REASON);
        work.commit("Cache accounts");
        return session;
    }

    /** An edit of one line, as an agent makes it. */
    private ClaudeTranscript lengthens(ClaudeTranscript session) {
        work.type("Cache.java", LONGER);
        return work.next(session)
                .edit(
                        repository.folder.resolve("Cache.java"),
                        LONGER.lines().toList().get(1));
    }

    @Test
    void anAlteredLineIsToldWithItsReasonInTheWorkTreeTheIndexAndARange() {
        explains();
        String commit = repository.git("rev-parse", "HEAD");
        assertThat(check(null, false).files()).isZero();
        repository.git("switch", "--quiet", "--create", "topic");
        work.type("Cache.java", LONGER);

        assertThat(findings()).singleElement().satisfies(finding -> {
            assertThat(summary(finding)).isEqualTo("undoes Cache.java:2 " + REASON);
            assertThat(finding.commit()).isEqualTo(commit);
        });
        assertThat(check(null, true).findings()).isEmpty();
        repository.git("add", "--all");
        assertThat(check(null, true).findings()).hasSize(1);
        work.commit("Keep entries longer");
        assertThat(findings()).hasSize(1);
        repository.git("switch", "--quiet", "main");
        work.type("Other.java", RETRY);
        work.commit("Retry");
        for (String target : List.of("main..topic", "main...topic", "..topic", "topic")) {
            assertThat(check(target, false).findings()).as(target).hasSize(1);
        }
        assertThat(check(commit, false).findings()).isEmpty();
    }

    private void explainsOnAnotherBranch() {
        repository.git("switch", "--quiet", "--create", "other");
        work.next(work.agentWrites("Cache.java", CACHE)).assistant(OTHER_REASON);
        work.commit("Try a cache");
        repository.git("switch", "--quiet", "main");
        work.pass(Duration.ofDays(1));
    }

    @Test
    void aLineThatTwoBranchesWroteHasTheReasonOfItsOwnBranch() {
        explainsOnAnotherBranch();
        explains();
        work.type("Cache.java", LONGER);
        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + REASON);

        repository.git("switch", "--quiet", "--force", "other");
        work.type("Cache.java", LONGER);
        work.commit("Keep entries longer");
        assertThat(check("HEAD", false).findings())
                .map(ChecksTest::summary)
                .containsExactly("undoes Cache.java:2 " + OTHER_REASON);
    }

    @Test
    @Tag("long")
    void anotherBranchsNoteOnTheSameLineIsNotTold() {
        explainsOnAnotherBranch();
        Noting.write(
                repository,
                NoteReplies.note("rule", "Entries last 30 seconds, as the load balancer does.", "balancer")
                        .on("Cache.java:2"));
        explains();
        work.type("Cache.java", LONGER);

        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + REASON);
    }

    private void choosesTheLifetime(String written, String reason) {
        ClaudeTranscript session = work.next(repository.claude()).human("Choose the lifetime");
        work.next(session).edit(work.type("Cache.java", CACHE), written).assistant(reason);
        work.commit("Choose the lifetime");
    }

    @Test
    @Tag("long")
    void anEditOfTheLineAloneGoesBeforeAnotherBranchsEditOfTheWholeFile() {
        work.type("Cache.java", CACHE.replace("(30)", "(5)"));
        work.commit("Cache accounts");
        explainsOnAnotherBranch();
        choosesTheLifetime(CACHE.lines().toList().get(1), REASON);
        work.type("Cache.java", LONGER);

        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + REASON);
    }

    @Test
    @Tag("long")
    void aValueThatTwoBranchesWroteHasTheReasonOfItsOwnBranch() {
        work.type("Cache.java", CACHE.replace("(30)", "(5)"));
        work.commit("Cache accounts");
        repository.git("switch", "--quiet", "--create", "other");
        choosesTheLifetime("ofSeconds(30)", OTHER_REASON);
        repository.git("switch", "--quiet", "main");
        work.pass(Duration.ofDays(1));
        choosesTheLifetime("ofSeconds(30)", REASON);

        Map.of("main", REASON, "other", OTHER_REASON).forEach((branch, reason) -> {
            repository.git("switch", "--quiet", "--force", branch);
            work.type("Cache.java", LONGER);
            work.commit("Keep entries longer");
            assertThat(check("HEAD", false).findings())
                    .map(ChecksTest::summary)
                    .containsExactly("undoes Cache.java:2 " + reason);
        });
    }

    @Test
    @Tag("long")
    void aLineThatOnlyAnotherBranchsSessionWroteKeepsThatReason() {
        explainsOnAnotherBranch();
        work.later("cherry-pick", "other");
        work.type("Cache.java", LONGER);

        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + OTHER_REASON);
    }

    @Test
    void aMoveARenameAndAReformattingAreNoFindings() {
        explains();

        work.type("Cache.java", CACHE.replace("LIFETIME", "MAX_AGE"));
        assertThat(findings()).isEmpty();
        work.type("Cache.java", CACHE.replace("    ", "\t").replace(" = ", " =\r\n\t\t"));
        assertThat(findings()).isEmpty();
        repository.git("rm", "--quiet", "--force", "Cache.java");
        assertThat(findings()).hasSize(1);
        work.type("lookup/Accounts.java", CACHE);
        assertThat(findings()).isEmpty();
    }

    @Test
    void aFindingKeepsItsLineIfEveryLineGetsAnotherEnd() {
        explains();
        work.type("Cache.java", LONGER.replace("\n", "\r\n"));

        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + REASON);
    }

    @Test
    void aReasonFollowsItsLineToARenamedFile() {
        explains();
        repository.git("mv", "Cache.java", "my \"cache\" é.java");
        work.commit("Rename the cache");
        work.type("my \"cache\" é.java", LONGER);

        assertThat(summaries()).containsExactly("undoes my \"cache\" é.java:2 " + REASON);
    }

    @Test
    void aSessionsChangeToItsOwnWorkIsNoFindingButAnothersIs() {
        ClaudeTranscript first = explains();
        lengthens(work.next(first).human("Make it faster"));
        assertThat(findings()).isEmpty();
        work.commit("Keep entries longer");
        assertThat(check("HEAD", false).findings()).isEmpty();

        work.later("reset", "--quiet", "--hard", "HEAD^");
        work.pass(Duration.ofDays(2));
        lengthens(work.next(repository.claude()).human("Make the lookup faster, with a longer lifetime"));
        work.commit("Speed the lookup up");
        assertThat(check("HEAD", false).findings()).hasSize(1);
    }

    @Test
    void whatTheConversationKnowinglyReversesIsADecision() {
        explains();
        String knows =
                "Suspensions are now pushed to every server and take effect at once, so keep entries ten minutes.";
        lengthens(work.next(repository.claude()).human(knows));

        CheckReport report = check(null, false);

        assertThat(report.findings()).isEmpty();
        assertThat(report.decisions()).singleElement().satisfies(decision -> {
            assertThat(decision.reason().text()).isEqualTo(REASON);
            assertThat(decision.reversal().text()).isEqualTo(knows);
        });
    }

    @Test
    void whoGivesTheReasonToObjectHasNotReversedIt() {
        explains();
        ClaudeTranscript session = work.next(repository.claude())
                .human("Don't touch the lifetime, a suspension must take effect on every server quickly.");
        work.next(lengthens(session))
                .human("Why did you do that? Now a suspension takes effect on every server far too late.");

        assertThat(findings()).hasSize(1);
        assertThat(check(null, false).decisions()).isEmpty();
    }

    @Test
    void aFixOfOneLineIsToldAlsoAmidOtherWorkAndWithoutAWordSuchAsBecause() {
        String sync = "    file.sync_data()?;\n";
        String code = "fn append(file: &mut File, record: &[u8]) {\n    file.write_all(record)?;\n" + sync + "}\n";
        String reason = "I added sync_data after the write; without it a power cut loses records that we acknowledged.";
        work.type("wal.rs", code.replace(sync, ""));
        work.commit("Add the log");
        work.next(repository.claude())
                .human("We lost writes when the box lost power")
                .edit(work.type("wal.rs", code), sync)
                .assistant(reason);
        work.commit("Make the log durable");

        work.type("wal.rs", code.replace(sync, ""));
        work.type("Retry.java", RETRY);

        assertThat(summaries()).singleElement().asString().contains("undoes wal.rs:3", reason);
    }

    @Test
    void aPersonsRuleInPlainWordsIsToldWhenItsLineIsDeleted() {
        String guard = "    if (p.cover > 0) return false;\n";
        String code = "boolean mayDropOff(Item p) {\n" + guard + "    return p.address.hasPorch();\n}\n";
        String rule =
                "Couriers may leave things at the door, but never for insured parcels, because the insurer wants a signature.";
        work.writes(work.next(repository.claude()).human(rule), "Door.java", code)
                .assistant("Done.");
        work.commit("Allow drop-offs");
        work.type("Door.java", code.replace(guard, ""));

        assertThat(summaries()).containsExactly("undoes Door.java:2 " + rule);
    }

    @Test
    void aLineThatNoSessionWroteIsToldOnlyIfItsCommitSaysWhy() {
        work.type("Retry.java", RETRY);
        work.commit("Add retries");
        work.type("Cache.java", CACHE);
        work.commit("Cache accounts\n\n" + REASON);
        work.type("Retry.java", RETRY.replace("12", "3"));
        work.type("Cache.java", LONGER);

        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + REASON);
    }

    @Test
    void whatACommitRemovedForAReasonIsNamedOnceWhenItComesBack() {
        String why = "The SHARED map leaked accounts between tenants, because its key had no tenant.";
        work.type("Cache.java", WITH_SHORTCUT);
        String before = work.commit("Cache accounts");
        work.type("Cache.java", CACHE);
        String removal = work.commit("Drop the shared map\n\n" + why);
        work.type("Cache.java", WITH_SHORTCUT.replace("    static final Map", "\tstatic  final Map"));

        assertThat(findings()).singleElement().satisfies(finding -> {
            assertThat(summary(finding)).isEqualTo("brings-back Cache.java:4 " + why);
            assertThat(finding.commit()).isEqualTo(removal);
        });
        assertThat(check(before, false).findings()).as("its removal came later").isEmpty();

        work.next(repository.claude())
                .human("Please bring back the SHARED map of accounts")
                .edit(repository.folder.resolve("Cache.java"), SHORTCUT);
        assertThat(findings()).isEmpty();
        assertThat(check(null, false).decisions()).hasSize(1);
    }

    @Test
    void aRemovalOnAnotherBranchOrOfUnusedCodeIsNotNamed() {
        work.type("Cache.java", CACHE);
        work.commit("Cache accounts");
        repository.git("switch", "--quiet", "--create", "trial");
        work.type("Cache.java", WITH_SHORTCUT);
        work.commit("Share a map");
        work.type("Cache.java", CACHE);
        work.commit("Drop the shared map\n\nThe SHARED map leaked accounts, because its key had no tenant.");
        repository.git("switch", "--quiet", "main");
        work.type("Cache.java", WITH_SHORTCUT);
        assertThat(findings()).isEmpty();

        work.commit("Share a map");
        work.type("Cache.java", CACHE);
        work.commit("Remove unused code");
        work.type("Cache.java", WITH_SHORTCUT);
        assertThat(findings()).isEmpty();
    }

    @Test
    void whatWasTurnedDownIsKnownByItsLinesOrByItsName() {
        String refusal = "No, that would mix up the tenants. Keep one per request.";
        String rule = "Never use Redis here, because operations will not run another server.";
        ClaudeTranscript session = work.agentWrites("Cache.java", CACHE);
        work.next(session).edit(repository.folder.resolve("Cache.java"), SHORTCUT);
        work.next(session).human(refusal).assistant("I took it out again.");
        work.next(session).human(rule).assistant("Understood.");
        work.commit("Cache accounts");

        work.type("Cache.java", WITH_SHORTCUT);
        assertThat(summaries()).containsExactly("brings-back Cache.java:4 " + refusal);
        work.type("Cache.java", CACHE);
        work.type("Store.java", "final class Store {\n    Client client = Redis.connect(address);\n}\n");
        assertThat(summaries()).containsExactly("brings-back Store.java:2 " + rule);
        work.type("Store.java", "final class Store {\n    Client client = Server.connect(\"not redis at all\");\n}\n");
        assertThat(findings()).isEmpty();
    }

    @Test
    void aLooseEndIsToldWhereItsCodeIsTouched() {
        String open = "A known limitation is that isFresh trusts the local clock, which may be set back.";
        work.next(work.agentWrites("Cache.java", CACHE)).assistant(open);
        work.commit("Cache accounts");

        work.type("Cache.java", CACHE.replace("        return", "        metrics.count(loadedAt);\n        return"));
        assertThat(summaries()).containsExactly("open Cache.java:5 " + open);
        work.type("Cache.java", CACHE + "final class Unrelated {\n    int size;\n}\n");
        assertThat(findings()).isEmpty();
    }

    @Test
    @Tag("long")
    void aNoteIsToldInThePlaceOfAQuoteUntilALaterOneReplacesIt() {
        String noted = "Entries last 30 seconds, so that a suspension soon holds everywhere.";
        explains();
        Noting.write(repository, NoteReplies.note("rule", noted, "suspension").on("Cache.java:2"));
        work.type("Cache.java", LONGER);
        assertThat(summaries()).containsExactly("undoes Cache.java:2 " + noted);

        lengthens(work.next(repository.claude()).human("Load on the database is too high. Ten minutes will do."));
        work.commit("Keep entries longer");
        assertThat(check("HEAD", false).findings()).hasSize(1);
        Noting.write(
                repository,
                NoteReplies.note("decision", "Entries are kept longer, to spare the database.", "database")
                        .on("Cache.java:2")
                        .replacing("suspension"));

        assertThat(check("HEAD", false).findings()).isEmpty();
        assertThat(check("HEAD", false).decisions()).hasSize(1);
    }

    @Test
    @Tag("long")
    void aNotedRejectionIsKnownByWhatItNames() {
        String noted = "Redis was considered and turned down, because the accounts fit in memory.";
        work.next(work.agentWrites("Cache.java", CACHE))
                .assistant("Redis would be one more server. The accounts fit in memory.");
        work.commit("Cache accounts");
        Noting.write(repository, NoteReplies.note("rejected", noted, "one more server"));

        work.type("Store.java", "Client client = Redis.connect(address);\n");
        assertThat(summaries()).containsExactly("brings-back Store.java:1 " + noted);
        work.type("Store.java", "Client client = Memory.connect(address);\n");
        assertThat(findings()).isEmpty();
    }

    private String review(String range) {
        repository.checkpoint();
        return repository.read(
                view -> new Reviews(view).of(new CheckRequest(range, false, 5)).markdown());
    }

    @Test
    void aReviewerIsToldWhatWasAskedAndWhatThatUndoesAsText() {
        work.next(work.agentWrites("Cache.java", CACHE)).assistant(REASON.replace("quickly", "<b>quickly</b>, @ops"));
        String commit = work.commit("Cache accounts").substring(0, 7);
        lengthens(work.next(repository.claude()).human("Make the account lookup faster with a longer lifetime."));
        work.commit("Keep entries longer");

        String block = review("HEAD^..HEAD");

        assertThat(block)
                .containsSubsequence(
                        "Asked for", "lookup faster", "Goes against", "`Cache.java:2`", "suspension", commit)
                .doesNotContain(" <b>", " @ops");
        assertThat(OwnOutput.without("Look at this:\n" + block).strip()).isEqualTo("Look at this:");
    }

    @Test
    void aReviewerIsNotToldTalkThatLedToNoCommitOfTheChangesPast() {
        work.next(repository.claude())
                .human("Never use Redis here, because our contract with its vendor is in dispute.")
                .assistant("Understood.");
        repository.git("switch", "--quiet", "--create", "private");
        work.writes(
                work.next(repository.claude()).human("Never use Kafka here, because its owner is about to leave us."),
                "Retry.java",
                RETRY);
        work.commit("Retry");
        repository.git("switch", "--quiet", "main");
        work.type("Store.java", "Client client = Redis.connect(address);\nQueue queue = Kafka.open(address);\n");
        work.commit("Add a store");

        assertThat(check("HEAD", false).findings()).hasSize(2);
        assertThat(review("HEAD^..HEAD")).isEmpty();
    }

    @Test
    void aSecretInTheCodeOrTheMessageIsNotRepeated() {
        String secret = "ghp_" + "a1B2c3D4e5".repeat(3) + "f6G7h8";
        work.type("Login.java", "String token = \"" + secret + "\";\n");
        work.commit("Log in\n\nThe token " + secret + " is fixed, because the login would fail otherwise.");
        work.type("Login.java", "");

        assertThat(findings()).singleElement().asString().doesNotContain(secret);
    }

    @Test
    void aDamagedIndexOfLinesIsMadeAnew() {
        work.type("Cache.java", CACHE);
        work.commit("Cache accounts\n\n" + REASON);
        work.type("Cache.java", LONGER);
        assertThat(findings()).hasSize(1);

        Sandbox.filesIn(repository.store().resolve("lines")).forEach(file -> Sandbox.write(file, "damaged"));

        assertThat(findings()).hasSize(1);
    }

    @Test
    void whatIsNoRangeIsNamed() {
        repository.git("switch", "--quiet", "--orphan", "apart");
        work.type("Cache.java", CACHE);
        assertThat(check(null, false).files()).as("before the first commit").isOne();
        work.commit("Begin again");

        assertThatThrownBy(() -> check("main..nowhere", false)).hasMessageContaining("'nowhere' is not a commit");
        assertThatThrownBy(() -> check("--output=x..main", false)).hasMessageContaining("'--output=x' is not a commit");
        assertThatThrownBy(() -> check("main..apart", false)).hasMessageContaining("no commit in common");
        assertThatThrownBy(() -> check("main", true)).hasMessageContaining("do not go together");
        assertThat(check("HEAD", false).files()).isOne();
    }
}
