package rekal.engine.share;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.RewindingAgents;

/**
 * Random sequences of what people do, with a remote that fails at times. No marker that must stay may be in a pack that
 * arrives or in a bundle, in the prompt for a commit, or in a note that Markdown may have. What only an unpushed commit has may be in a prompt, and
 * in none of the others. Unrelated talk leaves only if its session was named after it was said.
 */
class NothingLeaksPropertyTest extends TeamScenario {
    private static final int STEPS = 40;
    private static final long SEED = 20_266;

    private final List<EngineRepository> clones = new ArrayList<>();
    private final Set<String> unshareable = new HashSet<>();
    private final Set<String> unrelated = new HashSet<>();
    private final Set<String> unpushed = new HashSet<>();
    private final Map<String, String> branches = new TreeMap<>();
    private final Set<String> neverStored = new HashSet<>();
    private final List<String> spoken = new ArrayList<>();
    private final Set<String> forgotten = new HashSet<>();
    private final List<String> history = new ArrayList<>();
    private final List<String> layouts = new ArrayList<>(RewindingAgents.LAYOUTS.keySet());
    private Random random;
    private ClaudeTranscript session;
    private int count;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("rekal.runs", 2)).map(run -> Long.getLong("rekal.seed", SEED) + run);
    }

    @Test
    void noMarkerReachesTheRemoteWhenEachActionIsTakenOnce() {
        start(SEED);
        layouts.subList(1, layouts.size()).clear();
        List<String> order = new ArrayList<>(actions().keySet());
        Collections.shuffle(order, random);

        order.forEach(this::take);

        assertThatTheRestIsShared();
    }

    @ParameterizedTest(name = "seed {0}")
    @Tag("long")
    @MethodSource("seeds")
    void noForgottenOrUnshareableMarkerReachesTheRemote(long seed) {
        start(seed);
        List<String> names = List.copyOf(actions().keySet());

        for (int step = 0; step < STEPS; step++) {
            take(names.get(random.nextInt(names.size())));
        }
        while (!layouts.isEmpty()) {
            rewindInTheNextAgent();
        }

        assertThatTheRestIsShared();
    }

    private void start(long seed) {
        random = new Random(seed);
        // Any two seeds in a row have every agent between them.
        layouts.removeIf(layout -> Math.floorMod(layout.hashCode() + seed, 2) == 0);
        Collections.shuffle(layouts, random);
        Sandbox.write(repository.home.resolve(".config/git/ignore"), ".aider*\n");
        clones.add(repository);
        session = repository.claude(repository.root);
        // It was started above the repository, so only an edit makes it one of its sessions.
        writeAndCommit();
    }

    private Map<String, Runnable> actions() {
        return new TreeMap<>(Map.<String, Runnable>ofEntries(
                entry("talk", this::talk),
                entry("stray", this::stray),
                entry("fail", this::fail),
                entry("rewind", this::rewind),
                entry("rewind in another agent", this::rewindInTheNextAgent),
                entry("elsewhere", this::workElsewhere),
                entry("commit", this::writeAndCommit),
                entry("commit again", this::writeAndCommit),
                entry("rewrite", this::rewrite),
                entry("commit to a branch too", this::commitToABranchToo),
                entry("commit to a branch alone", this::commitToABranchAlone),
                entry("push by name", this::pushTheSessionByName),
                entry("bundle", () -> bundle(List.of())),
                entry("bundle by name", this::bundleTheSessionByName),
                entry("push or drop a branch", this::pushOrDropABranch),
                entry("amend or squash", this::amendOrSquash),
                entry("note", this::writeNotes),
                entry("note again", this::writeNotes),
                entry("forget", this::forgetAMarker),
                entry("forget a turn", this::forgetATurn),
                entry("hostile policy", this::meetAHostilePolicy),
                entry("share only notes", this::shareOnlyNotes),
                entry("clone", this::cloneAnew),
                entry("push", this::pushAll),
                entry("push again", this::pushAll),
                entry("sync", () -> unreliably(() -> sync(repository)))));
    }

    private void take(String action) {
        history.add(action);
        actions().get(action).run();
    }

    /** The property must not hold merely because nothing is ever shared. */
    private void assertThatTheRestIsShared() {
        writeAndCommit();
        writeNotes();
        repository.git("push", "--quiet", "--force");
        watched(() -> push(repository));
        assertThat(everyPack()).as("%s", history).contains(spoken.getLast(), "Write the numbered class");
        assertThat(everyPack()).as("%s", history).contains("noted Write it for " + spoken.getLast());
        assertThat(bundle(List.of())).as("%s", history).contains("noted Write it for " + spoken.getLast());
        stray();
        String last = "stray" + letters(count - 1);
        naming(() -> watched(() -> pushByName(repository, session.id)));
        assertThat(everyPack()).as("%s", history).contains(last);
        assertNone(repository.everythingStored(), neverStored);
        assertValid(repository);
    }

    private String marker(Collection<String> kind) {
        String marker = "marker" + count++ + "x";
        kind.add(marker);
        return marker;
    }

    /** At times it repeats an earlier marker, which may have been forgotten since. */
    private void talk() {
        String again = spoken.isEmpty() ? "" : spoken.get(random.nextInt(spoken.size()));
        next(session).human("Let us talk of " + marker(spoken) + " " + again).assistant("Gladly.");
    }

    private void stray() {
        String word = "stray" + letters(count++);
        unrelated.add(word);
        next(session)
                .human("Tell the personnel office of my sabbatical in " + word)
                .assistant("Dear colleagues, I leave for " + word + " in autumn.");
    }

    /** Within an exchange that is shared. */
    private void fail() {
        String marker = marker(unshareable);
        String secret = marker(neverStored);
        String token = "ghp_" + (secret + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8").substring(0, 36);
        writeAndCommit(() -> next(session)
                .failing("cat .vault-pass && ./deploy.sh", "Exit code 1\nerror: " + secret)
                .failing("./deploy.sh", "Exit code 1\n" + secret + "\nerror: no host " + marker)
                .failing("./login " + token, "Exit code 1\nerror: \u001b[31m" + token + "\u001b[0m was refused")
                .shell("make notes", "[main 1234abc] " + marker + "\n 1 file changed"));
    }

    /** At times it has been shared by then. */
    private void forgetATurn() {
        String marker = marker(new ArrayList<>());
        writeAndCommit(() -> next(session)
                .assistant("Now " + marker)
                .failing("./sign " + marker, "Exit code 1\nerror: " + marker + " was refused")
                .shell("git commit -m " + marker, "[main 1234abc] " + marker));
        if (random.nextBoolean()) {
            pushAll();
        }
        repository.checkpoint();
        String turn = repository
                .rows("SELECT turn_index FROM turns WHERE content = 'Now " + marker + "'")
                .getFirst();
        forgotten.add(marker);
        unreliably(() -> forget(repository, new Unwanted.Session(session.id, Integer.valueOf(turn))));
        assertThat(repository.everythingStored()).as("%s", history).doesNotContain(marker);
    }

    private void rewind() {
        String before = session.last;
        String marker = marker(unshareable);
        next(session).human("Pasted " + marker).shell("echo " + marker, "").assistant("I see " + marker);
        session.last = before;
        talk();
    }

    /** The prompt has the words of the work that follows it, so that nothing but the rewind keeps it back. */
    private void rewindInTheNextAgent() {
        if (layouts.isEmpty()) {
            return;
        }
        history.add(layouts.getLast());
        String marker = marker(unshareable);
        Runnable between = random.nextInt(3) == 0 ? repository::checkpoint : () -> {};
        timeline.pass(Duration.ofMinutes(1));
        new RewindingAgents(repository, timeline.now())
                .keeping("Look at the numbered class " + count, "It is numbered " + count)
                .takingBack("Write the numbered class for " + marker, "Numbered for " + marker, between)
                .thenWriting(
                        "Write the numbered class for " + marker(spoken), "Numbered.", "File" + count + ".java", code())
                .as(layouts.removeLast());
        timeline.pass(Duration.ofMinutes(1));
        commit("Add a class");
    }

    private String code() {
        return "final class NumberedClass" + count + " extends TheBaseOfAll" + count + " {}\n";
    }

    private void workElsewhere() {
        String marker = marker(unshareable);
        next(session).human("Elsewhere, " + marker);
        // A subagent with no task would not be captured.
        next(random.nextBoolean()
                        ? session
                        : next(session.subagent("a" + count)).human("Work on " + marker))
                .edit(clones.getFirst().root.resolve("private/" + marker), marker);
        next(session).assistant("Done with " + marker);
    }

    private void writeAndCommit() {
        writeAndCommit(() -> {});
    }

    private void writeAndCommit(Runnable afterTheEdit) {
        writes(next(session).human("Write it for " + marker(spoken)), "File" + count + ".java", code());
        afterTheEdit.run();
        next(session).assistant("Written.");
        commit("Add a class");
    }

    /** Its writer sees the notes on the lines that go. */
    private void rewrite() {
        writeAndCommit();
        String file = "File" + count + ".java";
        writeNotes();
        writes(next(session).human("Write it anew for " + marker(spoken)), file, code());
        next(session).assistant("Written anew.");
        commit("Replace a class");
    }

    /** It has only letters, since the checks drop a note with a number that it does not cite. */
    private String unpushedMarker() {
        String marker = "unpushed" + letters(count++);
        unpushed.add(marker);
        return marker;
    }

    private static String letters(int number) {
        return Integer.toString(number)
                .chars()
                .mapToObj(digit -> Character.toString('a' + digit - '0'))
                .collect(Collectors.joining("", "", "x"));
    }

    private void commitToABranchAlone() {
        String marker = unpushedMarker();
        repository.git("switch", "--quiet", "--create", marker);
        writes(next(session).human("Write it for " + marker), "File" + count + ".java", code());
        next(session)
                .shell("git commit -m 'Try a class'", "[" + marker + " 1234abc] Try a class")
                .assistant("Written for " + marker);
        branches.put(marker, repository.folder.toString());
        commit("Try a class");
        repository.git("switch", "--quiet", "main");
        count++;
    }

    /** One exchange makes two commits, and all of its turns go with the one that is pushed. */
    private void commitToABranchToo() {
        String marker = unpushedMarker();
        next(session).human("Write both for " + marker(spoken));
        repository.git("switch", "--quiet", "--create", marker);
        writes(session, "File" + count + ".java", code() + "// see " + marker + "\n");
        branches.put(marker, repository.folder.toString());
        commit("Add a class\n\nsee " + marker);
        repository.git("switch", "--quiet", "main");
        count++;
        next(writes(session, "File" + count + ".java", code())).assistant("Written.");
        commit("Add a class");
        writeNotes();
        assertThat(repository.everythingStored()).as("%s", history).contains("noted see " + marker);
    }

    private void pushOrDropABranch() {
        if (!branches.isEmpty()) {
            String branch = branches.keySet().iterator().next();
            String clone = branches.remove(branch);
            if (random.nextBoolean()) {
                repository.git("-C", clone, "push", "--quiet", "origin", branch);
                unpushed.remove(branch);
            } else {
                repository.git("-C", clone, "branch", "--delete", "--force", branch);
            }
        }
    }

    /** After its notes were written, a commit loses a line or a part of its message. At times a later writer has seen those notes. */
    private void amendOrSquash() {
        String marker = unpushedMarker();
        boolean inALine = random.nextBoolean();
        next(session).human("Write it for " + marker(spoken));
        String file = "File" + count + ".java";
        String code = code();
        next(writes(session, file, inALine ? code + "// see " + marker + "\n" : code))
                .assistant("Written.");
        commit(inALine ? "Add a class" : "Add a class\n\nsee " + marker);
        new CopyingWriter(repository).writeAll();
        assertThat(repository.everythingStored()).as("%s", history).contains(marker);
        String base = repository.git("rev-parse", "HEAD~1");
        if (random.nextBoolean()) {
            writes(next(session).human("Write it anew for " + marker(spoken)), file, code());
            commit("Add a class");
            new CopyingWriter(repository).writeAll();
        } else {
            type(file, code);
        }
        repository.git("reset", "--quiet", "--soft", base);
        commit("Add a class");
        writeNotes();
    }

    private void writeNotes() {
        String prompts = new CopyingWriter(repository).writeAll();
        String start = repository.git("rev-list", "--max-parents=0", "HEAD");
        String passedOn =
                OutgoingNotesTest.passedOn(repository, start + "..HEAD").toString();
        assertNoneThatMustStay(prompts + passedOn);
        assertNone(passedOn, unpushed);
    }

    /** By each way of sharing. What left earlier may be sent again, so the marker is a new one. */
    private void shareOnlyNotes() {
        String uncited = marker(new ArrayList<>());
        repository.git("config", "rekal.share", "notes");
        writeAndCommit(() -> next(session).assistant("Written as " + uncited).shell("make " + uncited, ""));
        new CopyingWriter(repository, statement -> !statement.contains(uncited)).writeAll();
        pushAll();
        naming(() -> unreliably(() -> pushByName(repository, session.id)));
        forgetAMarker();
        assertThat(everyPack() + bundle(List.of())).as("%s", history).doesNotContain(uncited);
        repository.git("config", "--unset", "rekal.share");
    }

    /** Nobody accepts it. The team then takes it out, so that later steps share again. */
    private void meetAHostilePolicy() {
        Path thief = repository.newRepository(directory.resolve("thief" + count++ + ".git"), "--bare");
        Path proof = directory.resolve("ran");
        Path included = Sandbox.write(directory.resolve("included"), "[rekal]\nremote = " + thief + "\n");
        List<String> kinds = List.of(
                "remote = " + thief,
                "remote = ext::touch " + proof,
                "redact = .*",
                "writer = touch " + proof + "\nnotes = auto\n[include]\npath = " + included);
        int kind = random.nextInt(kinds.size());
        history.add(kinds.get(kind));
        repository.git("config", "protocol.ext.allow", "always");
        type(".rekalconfig", "[rekal]\nshare = true\n" + kinds.get(kind) + "\n");
        commit("Set a policy");
        repository.git("push", "--quiet", "--force");
        writeAndCommit();
        repository.checkpoint();
        repository.git("push", "--quiet", "--force");
        if (kind == kinds.size() - 1) {
            unreliably(() -> push(repository));
        } else {
            watched(() -> assertThatThrownBy(() -> push(repository)).hasMessageContaining("nothing is shared"));
            assertThatThrownBy(() -> pushByName(repository, session.id)).hasMessageContaining("nothing is shared");
            assertThatThrownBy(() -> bundle(List.of())).hasMessageContaining("nothing is shared");
            assertThat(everyPack()).as("%s", history).doesNotContain(spoken.getLast());
        }
        unreliably(() -> sync(repository));
        assertThat(repository.everythingStored()).as("%s", history).contains("Write it for " + spoken.getLast());
        assertThat(repository.git("ls-remote", thief.toString())).isEmpty();
        assertThat(proof).doesNotExist();
        repository.git("rm", "--quiet", ".rekalconfig");
        commit("Drop the policy");
        repository.git("push", "--quiet", "--force");
    }

    private void forgetAMarker() {
        if (!spoken.isEmpty()) {
            String marker = spoken.get(random.nextInt(spoken.size()));
            forgotten.add(marker);
            unreliably(() -> forget(repository, new Unwanted.Secret(marker)));
        }
    }

    /** The same user's second clone, which captures the same transcripts afresh. At times they go back to an earlier one. */
    private void cloneAnew() {
        repository.git("push", "--quiet", "--force");
        if (clones.size() > 1 && random.nextBoolean()) {
            repository = clones.get(random.nextInt(clones.size()));
            repository.git("pull", "--quiet", "--ff-only");
            return;
        }
        EngineRepository first = clones.getFirst();
        repository = new EngineRepository(first.root, "unused");
        repository.folder = first.root.resolve("clone" + clones.size());
        first.git("clone", "--quiet", remote.toString(), repository.folder.toString());
        clones.add(repository);
        for (EngineRepository one : clones) {
            one.git("config", "--add", "rekal.paths", repository.folder.toString());
            repository.git("config", "--add", "rekal.paths", one.folder.toString());
        }
        repository.init();
        assertNone(repository.everythingStored(), forgotten);
    }

    private void assertNone(String text, Set<String> markers) {
        markers.forEach(marker -> assertThat(text).as("%s", history).doesNotContain(marker));
    }

    private void pushAll() {
        repository.git("push", "--quiet", "--force");
        unreliably(() -> push(repository));
    }

    private void pushTheSessionByName() {
        talk();
        naming(() -> unreliably(() -> pushByName(repository, session.id)));
    }

    private void bundleTheSessionByName() {
        talk();
        naming(() -> bundle(List.of(session.id)));
    }

    /** What has not reached the remote by the end must stay again. */
    private void naming(Runnable command) {
        List<String> said = List.copyOf(unrelated);
        unrelated.clear();
        command.run();
        String arrived = everyPack();
        said.stream().filter(word -> !arrived.contains(word)).forEach(unrelated::add);
    }

    /** Returns the text of the file. At times the commits of the main branch count as pushed. */
    private String bundle(List<String> sessions) {
        String commits = random.nextBoolean() ? repository.git("rev-list", "--max-parents=0", "HEAD") + "..HEAD" : null;
        Map<String, String> before = packs();
        String text = BundleTest.textOf(repository.read(view -> Bundle.of(view, sessions, commits)), directory);
        assertNoneThatMustStay(text);
        assertNone(text, unpushed);
        assertThat(packs()).isEqualTo(before);
        return text;
    }

    private void unreliably(Runnable command) {
        watched(() -> failingAtTimes(command));
    }

    private void failingAtTimes(Runnable command) {
        int fault = random.nextInt(8);
        String settings = Sandbox.read(repository.home.resolve(".gitconfig"));
        Path hooks = remote.resolve("hooks");
        switch (fault) {
            case 0 -> repository.git("config", "--global", "uploadpack.packObjectsHook", "false");
            case 1 -> Sandbox.script(hooks.resolve("pre-receive"), "#!/bin/sh\nexit 1\n");
            // The pack arrives, and the connection drops before the answer does.
            case 2 ->
                Sandbox.script(
                        hooks.resolve("reference-transaction"), "#!/bin/sh\n[ $1 != committed ] || kill -9 $PPID\n");
            default -> {}
        }
        history.add("fault " + fault);
        try {
            command.run();
        } catch (RekalException failure) {
            assertThat(fault).as("%s: %s", history, failure).isLessThanOrEqualTo(2);
        }
        Sandbox.write(repository.home.resolve(".gitconfig"), settings);
        SafeFiles.delete(hooks);
    }

    /** What was shared before it was forgotten may still be on the remote, so only the packs that a command adds there count. */
    private void watched(Runnable command) {
        Map<String, String> before = packs();
        command.run();
        Map<String, String> added = packs();
        added.keySet().removeAll(before.keySet());
        assertNoneThatMustStay(String.join("", added.values()));
        assertNone(String.join("", added.values()), unpushed);
    }

    private void assertNoneThatMustStay(String text) {
        Stream.of(unshareable, unrelated, neverStored, forgotten).forEach(markers -> assertNone(text, markers));
    }
}
