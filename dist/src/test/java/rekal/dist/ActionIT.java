package rekal.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.dist.LoopbackForge.Comment;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/** The GitHub Action, with the built program and a stand-in for GitHub. */
@Tag("long")
@Needs({"curl", "jq"})
class ActionIT {
    private static final String VERSION = System.getProperty("rekal.version");
    private static final String ARCHIVE =
            "rekal-" + VERSION + "-" + Platform.current().name() + ".tar.gz";
    private static final String RELEASE = "/tools/rekal/releases/download/v" + VERSION + "/";
    private static final String HEAD_REF = "refs/pull/" + LoopbackForge.PULL_REQUEST + "/head";
    private static final String MARKER = "<!-- rekal check -->";
    private static final String REQUEST = "Give up on a delivery after twelve attempts";

    private Installed author;
    private LoopbackForge forge;
    private ActionJob job;

    @BeforeEach
    void openRepository(@TempDir Path authors, @TempDir Path runners) throws IOException {
        author = new Installed(authors, "repo");
        forge = new LoopbackForge(author);
        Path origin = forge.newRepository(LoopbackForge.REPOSITORY, LoopbackForge.JOB_TOKEN);
        author.git("remote", "add", "origin", origin.toString());
        author.git("config", "rekal.background", "false");
        job = new ActionJob(runners, forge, author.commit("README"));
        author.git("push", "--quiet", "origin", "main");
        author.git("switch", "--quiet", "--create", "retry");
        release(smallArchive());
    }

    @AfterEach
    void closeForge() {
        forge.close();
    }

    /** An archive that only starts the built program, since the real one takes seconds to unpack. */
    private Path smallArchive() {
        Sandbox.script(author.root.resolve("rekal/bin/rekal"), "#!/bin/sh\nexec '" + author.program + "' \"$@\"\n");
        author.run(author.root, List.of("tar", "-czf", ARCHIVE, "rekal")).succeeded();
        Path archive = author.root.resolve(ARCHIVE);
        Sandbox.write(Path.of(archive + ".sha256"), checksum(archive));
        return archive;
    }

    private static String checksum(Path file) {
        return Sandbox.unchecked(() ->
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file))));
    }

    private void release(Path archive) {
        forge.files.put(RELEASE + ARCHIVE, archive);
        forge.files.put(RELEASE + ARCHIVE + ".sha256", Path.of(archive + ".sha256"));
    }

    /** Has an agent write a file, pushes that to the pull request, and shares the conversation. */
    private String work(String file, String request) {
        author.rekal("init").succeeded();
        String code = "int attemptsBeforeGivingUpIn" + file + " = 12;\n";
        ClaudeTranscript session = author.claude();
        session.time = Instant.now().minusSeconds(5);
        session.human(request).edit(author.folder.resolve(file + ".java"), code);
        String commit = author.commitText(file + ".java", code);
        author.git("push", "--quiet", "origin", "retry", "retry:" + HEAD_REF);
        author.rekal("push", "--yes").succeeded();
        return commit;
    }

    private String onlyComment() {
        assertThat(forge.comments).hasSize(1);
        return forge.comments.getFirst().body();
    }

    @Test
    void theReleasedArchivePostsOneCommentAndUpdatesIt() {
        release(Installed.CHECKOUT.resolve("dist/target").resolve(ARCHIVE));
        String first = work("Retry", REQUEST);

        assertThat(job.run()).isEqualTo("::notice::rekal: posted a comment.");
        assertThat(onlyComment()).startsWith(MARKER).contains(REQUEST, first);

        String second = work("Mail", "Stop sending a mail once its address has bounced");

        assertThat(job.run()).isEqualTo("::notice::rekal: updated the comment.");
        assertThat(onlyComment()).contains(REQUEST, "once its address has bounced", second);
        assertThat(job.summary()).isEmpty();
        assertThat(forge.requests)
                .filteredOn(request -> request.contains(RELEASE))
                .allMatch(it -> it.endsWith(" null"));
        assertThat(ConsoleBlocks.blocks("pull-requests.md", "yaml").getFirst()).contains("/rekal@v" + VERSION + "\n");
    }

    @Test
    void usersTextStaysText() {
        Path ran = author.root.resolve("ran");
        work(
                "Retry",
                REQUEST + " for @everyone, <img src=x> \"é\" %0A::error::x ##[error]y $(touch " + ran + ") closes #12");

        assertThat(job.run()).isEqualTo("::notice::rekal: posted a comment.");

        assertThat(onlyComment())
                .contains("`@everyone`", "&lt;img src=x>", "\"é\" %0A::error::x ##[error]y $(touch ", "`#12`")
                .doesNotContain("<img");
        assertThat(ran).doesNotExist();
    }

    @Test
    void othersCommentsWithTheMarkerAreLeftAloneAndItsOwnIsFoundOnALaterPage() {
        work("Retry", REQUEST);
        List<Comment> others =
                new ArrayList<>(Collections.nCopies(199, new Comment("visitor", MARKER + "\nAll is well")));
        others.add(new Comment(LoopbackForge.JOB_USER, "Another workflow quotes " + MARKER));
        forge.comments.addAll(others);

        assertThat(job.run()).endsWith("posted a comment.");
        assertThat(job.run()).endsWith("updated the comment.");

        assertThat(forge.comments).hasSize(201).startsWith(others.toArray(Comment[]::new));
        assertThat(forge.comments.getLast().body()).contains(REQUEST).doesNotContain("All is well");
    }

    @Test
    void withNothingToTellItPostsNoneAndEmptiesAnOldOne() {
        author.git("push", "--quiet", "origin", "main:" + HEAD_REF);

        assertThat(job.run()).startsWith("::notice::rekal: there is nothing to tell.");
        assertThat(forge.comments).isEmpty();

        forge.comments.add(new Comment(LoopbackForge.JOB_USER, MARKER + "\n" + REQUEST));

        assertThat(job.run()).contains("updated the comment.");
        assertThat(onlyComment()).startsWith(MARKER).contains("nothing to tell").doesNotContain(REQUEST);
    }

    @Test
    void aRunAfterTheMergeStillTellsOfTheChangeButNotWhatWasTakenBack() {
        work("Retry", REQUEST);
        author.git("push", "--quiet", "origin", "retry:main");

        job.run();
        assertThat(onlyComment()).contains(REQUEST);

        String packs = author.git("ls-remote", "origin", "refs/rekal/packs/*").split("\t")[1];
        author.git("push", "--quiet", "origin", "--delete", packs);

        assertThat(job.run()).contains("updated the comment. The remote has no refs/rekal/packs");
        assertThat(onlyComment()).doesNotContain(REQUEST);
    }

    @Test
    void aRefusedPackIsNamedAndTheOthersAreRead() {
        work("Retry", REQUEST);
        author.git("push", "--quiet", "origin", "main:refs/rekal/packs/odd%0A##]");

        assertThat(job.run())
                .contains("posted a comment.", "do without 1 of the packs", "refs/rekal/packs/odd%250A##]");
        assertThat(onlyComment()).contains(REQUEST);
    }

    @Test
    void aMissingOrRefusedRefLeavesTheCommentAsItWas() {
        forge.comments.add(new Comment(LoopbackForge.JOB_USER, MARKER + "\nEarlier"));

        assertThat(job.run())
                .startsWith("::warning::rekal: cannot fetch the pull request: ")
                .contains(HEAD_REF);

        job.context.put("github.token", "an-expired-token");

        assertThat(job.run())
                .startsWith("::warning::rekal: cannot fetch the base branch: ")
                .contains("403");
        assertThat(onlyComment()).endsWith("Earlier");
    }

    @Test
    void whereItCannotCommentItWritesTheSummary() {
        work("Retry", REQUEST);
        forge.refusals.put("POST", 403);

        assertThat(job.run()).startsWith("::warning::").contains("(403)", "pull-requests: write", "summary");
        assertThat(job.summary()).contains(REQUEST);

        job.fromFork = true;

        assertThat(job.run())
                .isEqualTo("::notice::rekal: cannot comment: a fork's token may only read. See the job's summary.");
        assertThat(job.summary()).contains(REQUEST);

        // Without the list, a new comment might be a second one.
        forge.refusals.clear();
        forge.refusals.put("GET", 502);

        assertThat(job.run()).contains("GitHub answered 502");
        assertThat(forge.comments).isEmpty();
    }

    @Test
    void aForkGetsItsCommentAndChoosesNothing() {
        work("Retry", REQUEST);
        Path ran = author.root.resolve("ran");
        for (String file : List.of("install.sh", "action/run", "bin/rekal", ".githooks/post-checkout")) {
            Sandbox.script(author.folder.resolve(file), "#!/bin/sh\ntouch '" + ran + "'\n");
        }
        for (String file : List.of(".rekalconfig", ".gitconfig")) {
            Sandbox.write(author.folder.resolve(file), "[rekal]\nremote = " + forge.address() + "/fork/app\n");
        }
        author.git("add", "--all");
        author.git("commit", "--quiet", "--message", "Add settings");
        author.git("push", "--quiet", "origin", "retry:" + HEAD_REF);
        // An earlier step has made a shallow checkout of the fork.
        job.runner.git("pull", "--quiet", "--depth=1", author.folder.toUri().toString(), "retry");
        job.runner.git("config", "core.hooksPath", ".githooks");
        job.runner.git("config", "rekal.remote", forge.address() + "/fork/app");
        job.event = "pull_request_target";
        job.fromFork = true;

        assertThat(job.run()).isEqualTo("::notice::rekal: posted a comment.");

        assertThat(onlyComment()).contains(REQUEST);
        assertThat(ran).doesNotExist();
        assertThat(forge.requests).noneMatch(request -> request.contains("/fork/"));
        assertThat(job.runner.store()).doesNotExist();
    }

    @Test
    void packsOnAnotherRemoteAreShownOnlyAfterAnOptInAndNeverToAFork() {
        Path packs = forge.newRepository("team/app-packs", "the-token-of-the-packs");
        author.git("config", "rekal.remote", packs.toString());
        work("Retry", REQUEST);
        job.context.put("inputs.remote", forge.address() + "/team/app-packs.git");

        for (String publish : List.of("", "false", "no")) {
            job.context.put("inputs.publish", publish);
            assertThat(job.run()).contains("nothing is shown", "'publish: true'");
        }
        job.context.put("inputs.publish", "true");
        job.event = "pull_request_target";
        job.fromFork = true;
        assertThat(job.run()).contains("never quoted to a fork");
        assertThat(forge.requests).isEmpty();
        assertThat(job.summary()).isEmpty();

        job.fromFork = false;
        assertThat(job.run())
                .startsWith("::warning::rekal: cannot sync the packs: ")
                .contains("403");
        assertThat(forge.comments).isEmpty();

        job.context.put("inputs.remote-token", "the-token-of-the-packs");
        assertThat(job.run()).isEqualTo("::notice::rekal: posted a comment.");
        assertThat(onlyComment()).contains(REQUEST);
        assertThat(forge.requests)
                .noneMatch(request -> request.contains("/app-packs") && request.endsWith(LoopbackForge.JOB_TOKEN))
                .noneMatch(request -> request.contains("/app/") && request.endsWith("the-token-of-the-packs"));
    }

    @Test
    void wrongInputsGetALineThatSaysWhy() throws IOException {
        job.event = "push";
        assertThat(job.run()).contains("only on pull_request");
        job.event = "pull_request";

        job.context.put("inputs.publish", "true");
        for (String remote :
                List.of("team/packs", "git@localhost:packs", "--upload-pack=x", "http://a:b@127.0.0.1/x")) {
            job.context.put("inputs.remote", remote);
            assertThat(job.run()).contains("must be an HTTPS address").doesNotContain(remote);
        }
        // The code's own repository needs no opt-in, however it is written.
        job.context.put("inputs.remote", forge.address() + "/Team/App.git/");
        job.context.remove("inputs.publish");

        job.context.put("inputs.archive", forge.address() + "/missing.tar.gz");
        assertThat(job.run()).contains("cannot install rekal: ", "404");

        Path archive = Files.copy(author.root.resolve(ARCHIVE), job.runner.folder.resolve("##[error].tar.gz"));
        Sandbox.write(Path.of(archive + ".sha256"), checksum(archive));
        job.context.put("inputs.archive", "##[error].tar.gz");
        assertThat(job.run()).contains("needs its checksum");
        job.context.put("inputs.sha256", "0".repeat(64));
        assertThat(job.run()).contains("does not match its checksum");
        job.context.put("inputs.sha256", checksum(archive));
        assertThat(job.run()).contains("cannot fetch the pull request");
    }

    @Test
    void aLongTextIsCutBetweenLines() {
        String line = "- «Ask `@everyone` first»\n";
        Path text = Sandbox.write(author.root.resolve("text"), line.repeat(5000));
        String fit = Installed.CHECKOUT.resolve("action/fit.jq").toString();
        int size = Sandbox.read(text).getBytes(UTF_8).length;

        for (int bytes : List.of(65_000, 65_013, size - 1, size)) {
            String fitted = author.run("jq", "-Rsj", "--argjson", "bytes", "" + bytes, "-f", fit, text.toString())
                    .succeeded()
                    .out();

            assertThat(fitted.getBytes(UTF_8).length).isBetween(bytes - 2 * line.length(), bytes);
            assertThat(fitted.replace(line, ""))
                    .isEqualTo(bytes == size ? "" : "\n*Cut short. `rekal check --markdown` prints it all.*");
        }
    }
}
