package rekal.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.NoteReplies.note;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.store.SafeFiles;
import rekal.cli.TestRepository;
import rekal.engine.share.Pack;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Sandbox;

/**
 * A team of five goes through the past year by the command line. Each piece of work has a name, and leaves two markers: NAMEtalk,
 * which only its talk has, and NAMEreason, which its note has. After each step every remote and every ledger must have exactly the
 * markers that it is expected to.
 */
@Tag("long")
class TeamYearTest {
    private static final Pattern MARKER = Pattern.compile("\\b[a-z]+(?:talk|reason)\\b");
    private static final String PUBLIC = "public";
    private static final String PRIVATE = "private";

    @TempDir
    Path directory;

    private final Map<String, TestRepository> clones = new LinkedHashMap<>();
    private final Map<String, Path> remotes = new LinkedHashMap<>();
    private final Map<String, Set<String>> expected = new TreeMap<>();
    private Instant now = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(365));

    @Test
    void everyRemoteAndEveryLedgerHoldsWhatItShouldAtEachStep() {
        joinWithOneCommand();
        moveToAPrivateRemote();
        shareOnlyNotes();
        loseATeammate();
        hire();
        letOldTalkExpire();
        workOnAMachineThatCannotPush();
        clones.values().forEach(clone -> clone.rekal("verify").succeeded());
    }

    private void joinWithOneCommand() {
        TestRepository founder = new TestRepository(SafeFiles.createFolder(directory.resolve("founder")), "repo");
        Stream.of(PUBLIC, PRIVATE).forEach(name -> {
            remotes.put(name, founder.newRepository(directory.resolve(name + ".git"), "--bare"));
            expected.put(name, new TreeSet<>());
        });
        founder.git("remote", "add", "origin", remotes.get(PUBLIC).toString());
        commitPolicy(founder, "share = true");
        Stream.of("lead", "api", "web", "ops", "leaver").forEach(this::join);

        for (String member : clones.keySet()) {
            work(member, member + "winter");
            expect(everywhere(PUBLIC), member + "wintertalk", member + "winterreason");
        }
        study("ops", "opsstudy");
        pushAndSync();
        check("joining");
    }

    private void moveToAPrivateRemote() {
        now = now.plus(Duration.ofDays(90));
        commitPolicy(clones.get("lead"), "share = true", "remote = " + remotes.get(PRIVATE));
        work("api", "spring");
        assertThat(clones.get("api").rekal("push", "--yes").err()).contains("nothing is shared");
        expect(List.of("api"), "springtalk", "springreason");
        check("a policy that waits");

        acceptEverywhere();
        pushAndSync();
        expected.get(PRIVATE).addAll(expected.get(PUBLIC));
        expect(everywhere(PRIVATE), "springtalk", "springreason");
        check("a private remote");

        packRefs(PUBLIC).forEach(ref -> on(PUBLIC).require("update-ref", "-d", ref));
        expected.get(PUBLIC).clear();
    }

    private void shareOnlyNotes() {
        now = now.plus(Duration.ofDays(90));
        commitPolicy(clones.get("lead"), "share = notes", "remote = " + remotes.get(PRIVATE));
        acceptEverywhere();
        work("leaver", "summer");
        expect(List.of("leaver"), "summertalk");
        expect(everywhere(PRIVATE), "summerreason");
        pushAndSync();
        check("only notes");
        assertThatTheReasonIsKnown("web", "summer");
    }

    private void loseATeammate() {
        now = now.plus(Duration.ofDays(60));
        on(PRIVATE)
                .require(
                        "update-ref", "-d", clones.remove("leaver").json("push").text("ref"));
        expected.remove("leaver");
        expected.get(PRIVATE).removeAll(Set.of("leaverwintertalk", "leaverwinterreason", "summerreason"));
        pushAndSync();
        check("a deleted ref");

        clones.get("lead")
                .rekal("push", "--adopt", "leaver@example.com", "--yes")
                .succeeded();
        pushAndSync();
        // Talk does not go to a remote that lacks it any more. Those who had it keep it.
        expect(List.of(PRIVATE), "leaverwinterreason", "summerreason");
        check("an adoption");
    }

    private void hire() {
        now = now.plus(Duration.ofDays(60));
        join("hire");
        expected.get("hire").addAll(expected.get(PRIVATE));
        check("a later hire");
        assertThatTheReasonIsKnown("hire", "summer");
        assertThat(clones.get("hire").rows("SELECT count(*) FROM sessions WHERE user_email = 'leaver@example.com'"))
                .containsExactly("2");

        work("hire", "autumn");
        expect(List.of("hire"), "autumntalk");
        expect(everywhere(PRIVATE), "autumnreason");
        pushAndSync();
        check("the hire's work");
    }

    /** The winter is more than 300 days ago, and the spring is less. */
    private void letOldTalkExpire() {
        commitPolicy(clones.get("lead"), "share = notes", "remote = " + remotes.get(PRIVATE), "keep = 300d");
        acceptEverywhere();
        pushAndSync();
        check("a period that nobody has agreed to");

        clones.values()
                .forEach(clone -> clone.rekal("forget", "--expired", "--yes").succeeded());
        pushAndSync();
        expected.values().forEach(markers -> markers.removeIf(marker -> marker.matches(".*(winter|study)talk")));
        check("retention");
        assertThatTheReasonIsKnown("hire", "apiwinter");
        assertThatTheReasonIsKnown("api", "apiwinter");
    }

    private void workOnAMachineThatCannotPush() {
        now = now.plus(Duration.ofDays(60));
        TestRepository cloud = join("cloud");
        expected.get("cloud").addAll(expected.get(PRIVATE));
        String base = cloud.git("rev-parse", "HEAD");
        work("cloud", "december");
        String file = directory.resolve("talk.bundle").toString();
        cloud.rekal("push", "-o", file, "--commits", base + "..HEAD").succeeded();
        expect(List.of("cloud"), "decembertalk", "decemberreason");
        check("a bundle");

        clones.remove("cloud");
        expected.remove("cloud");
        clones.get("web").rekal("import", file).succeeded();
        expect(List.of("web"), "decemberreason");
        pushAndSync();
        check("its import");
        assertThatTheReasonIsKnown("web", "december");
    }

    private TestRepository join(String member) {
        TestRepository clone = new TestRepository(SafeFiles.createFolder(directory.resolve(member)), "unused");
        clone.folder = clone.root;
        clone.git("clone", "--quiet", remotes.get(PUBLIC).toString(), "clone");
        clone.folder = clone.root.resolve("clone");
        clone.git("config", "user.email", member + "@example.com");
        clone.rekal("init", "--accept-policy").succeeded();
        clones.put(member, clone);
        expected.put(member, new TreeSet<>());
        return clone;
    }

    private void commitPolicy(TestRepository clone, String... lines) {
        if (clones.containsValue(clone)) {
            pull(clone);
        }
        Sandbox.write(clone.folder.resolve(".rekalconfig"), "[rekal]\n" + String.join("\n", lines) + "\n");
        commitAndPush(clone, "Set the policy");
    }

    private void acceptEverywhere() {
        for (TestRepository clone : clones.values()) {
            pull(clone);
            clone.rekal("init", "--accept-policy").succeeded();
        }
    }

    private void work(String member, String name) {
        TestRepository clone = clones.get(member);
        pull(clone);
        String code =
                "final class " + name + "WithALongEnoughName {\n  int " + name + "LongestWaitInSeconds = 600;\n}\n";
        ClaudeTranscript session = next(clone.claude()).human("Please cap the wait, " + name + "talk");
        next(session).edit(Sandbox.write(clone.folder.resolve(name + ".java"), code), code);
        next(session).assistant("The wait is capped, because of " + name + "reason.");
        commitAndPush(clone, "Cap a wait");

        Path prompts = directory.resolve("prompts-" + name);
        clone.rekal("notes", "--prompts", prompts.toString(), "HEAD").succeeded();
        NoteReplies.of(note("decision", noteOn(name), "is capped").on(name + ".java:1-3"))
                .answerAll(prompts);
        clone.rekal("notes", "--replies", prompts.toString()).succeeded();
    }

    private static String noteOn(String name) {
        return "The wait has a cap because of " + name + "reason.";
    }

    private void study(String member, String name) {
        next(next(clones.get(member).claude()).human("Compare two queues, " + name + "talk"))
                .assistant("The second is simpler.");
        clones.get(member).checkpoint();
        expect(List.of(member), name + "talk");
    }

    private ClaudeTranscript next(ClaudeTranscript session) {
        now = now.plus(Duration.ofMinutes(1));
        session.time = now;
        return session;
    }

    private static void pull(TestRepository clone) {
        clone.git("pull", "--quiet", "--ff-only");
    }

    private void commitAndPush(TestRepository clone, String subject) {
        now = now.plus(Duration.ofMinutes(1));
        clone.variables.put("GIT_AUTHOR_DATE", now.toString());
        clone.variables.put("GIT_COMMITTER_DATE", now.toString());
        clone.git("add", "--all");
        clone.git("commit", "--quiet", "--message", subject);
        clone.git("push", "--quiet", "origin", "main");
    }

    private void pushAndSync() {
        for (TestRepository clone : clones.values()) {
            pull(clone);
            clone.rekal("push", "--yes").succeeded();
        }
        clones.values().forEach(clone -> clone.rekal("sync").succeeded());
    }

    /** By {@code why}, by {@code digest}, and by {@code check} when the line is changed. */
    private void assertThatTheReasonIsKnown(String member, String name) {
        TestRepository clone = clones.get(member);
        Path file = clone.folder.resolve(name + ".java");
        String code = Sandbox.read(file);
        String commit = clone.git("log", "-1", "--format=%H", "--", name + ".java");

        assertThat(clone.json("why", name + ".java:2")
                        .get("reasons")
                        .items()
                        .getFirst()
                        .text("text"))
                .isEqualTo(noteOn(name));
        assertThat(clone.rekal("digest", commit + "~1.." + commit).out()).contains(noteOn(name));
        Sandbox.write(file, code.replaceFirst("  int .*\n", ""));
        assertThat(clone.rekal("check").out()).contains(noteOn(name));
        Sandbox.write(file, code);
    }

    /** Each ledger, and a remote. */
    private List<String> everywhere(String remote) {
        List<String> places = new ArrayList<>(clones.keySet());
        places.add(remote);
        return places;
    }

    private void expect(List<String> places, String... markers) {
        places.forEach(place -> expected.get(place).addAll(List.of(markers)));
    }

    private void check(String step) {
        Map<String, Set<String>> found = new TreeMap<>();
        remotes.keySet().forEach(remote -> found.put(remote, markersIn(wordsOn(remote))));
        clones.forEach((member, clone) -> found.put(member, markersIn(clone.everythingStored())));
        assertThat(found).as("after " + step).isEqualTo(expected);
    }

    private static Set<String> markersIn(String text) {
        return MARKER.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(TreeSet::new));
    }

    private Git on(String remote) {
        return new Git(new Environment(remotes.get(remote), clones.get("lead").variables));
    }

    private List<String> packRefs(String remote) {
        return on(remote)
                .run("for-each-ref", "--format=%(refname)", "refs/rekal")
                .lines();
    }

    private String wordsOn(String remote) {
        Git git = on(remote);
        return packRefs(remote).stream()
                .flatMap(ref -> git.run("rev-list", ref).lines().stream())
                .map(commit -> git.raw("", "cat-file", "blob", commit + ":pack.jsonl.zst")
                        .output())
                .flatMap(bytes -> Pack.read(bytes.getBytes(ISO_8859_1)).records().stream())
                .flatMap(row -> row.words().stream())
                .collect(Collectors.joining("\n"));
    }
}
