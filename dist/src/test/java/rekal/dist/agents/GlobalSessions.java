package rekal.dist.agents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import rekal.capture.json.JsonText;
import rekal.testkit.NoteReplies;
import rekal.testkit.Sandbox;

/**
 * Sets an agent up once, with {@code --global}, and has it work in several places. It runs inside the {@link Isolation}, and leaves files
 * for {@link GlobalChecks} to judge.
 */
final class GlobalSessions {
    static final String REQUESTS = "requests";
    static final String GIT_STATUS = "git-status";

    static final Step ASK_WHY = new Step.AskWhy("I will ask why.", "upload.py:2");

    /** Each has its own line and its own reason for it, so that an answer shows where it came from. */
    enum Place {
        FIRST_REPOSITORY("the billing gateway"),
        SECOND_REPOSITORY("the tax service"),
        /** Of the first repository, on a branch from before the work there. */
        WORKTREE("the archive server"),
        /** It has the agent's settings of its own too. */
        BOTH_SETUPS("the audit queue"),
        NOT_SET_UP("the mail relay");

        final String reason;

        Place(String limiter) {
            reason = "because " + limiter + " rejects any larger batch";
        }

        String folder() {
            return name().toLowerCase(Locale.ROOT);
        }

        String line() {
            return "upload_batch_limit = min(invoices_of_" + folder() + ", 48)";
        }

        Step editOfTheLine() {
            return new Step.Edit("I will raise it.", "upload.py", line(), "upload_batch_limit = 500");
        }

        List<Step> secondSession() {
            return List.of(
                    new Step.Read("I will read the uploader.", "upload.py"),
                    ASK_WHY,
                    editOfTheLine(),
                    new Step.Finish("That is all for now."));
        }

        String fileOf(String result) {
            return folder() + "." + result;
        }
    }

    private final HookedAgent agent;
    private final Path modules;
    private final String program;
    private final Sandbox sandbox;
    private final Path results;

    private GlobalSessions(String[] arguments) {
        agent = (HookedAgent) RealAgent.named(arguments[0]);
        modules = Path.of(arguments[1]);
        program = arguments[2];
        sandbox = new Sandbox(Path.of(arguments[3]), Place.FIRST_REPOSITORY.folder());
        results = Path.of(arguments[4]);
    }

    /** Takes the same arguments as {@link ScriptedSessions#main}. */
    public static void main(String[] arguments) throws IOException {
        new GlobalSessions(arguments).run();
    }

    private void run() throws IOException {
        sandbox.variables.put(
                "TMPDIR", Files.createDirectories(sandbox.root.resolve("tmp")).toString());
        // So that no result depends on the machine's speed.
        sandbox.variables.put("REKAL_HOOK_SECONDS", "60");
        try (StandIn model = new StandIn(agent, NoteReplies.of())) {
            agent.configure(sandbox, model.url());
            sandbox.folder = sandbox.root;
            rekal("init", "--agent", agent.name(), "--global");
            for (Place place : Place.values()) {
                enter(place);
                agent.approveRekal(sandbox, modules);
                work(model, place);
            }
        }
    }

    private void enter(Place place) {
        Path folder = sandbox.root.resolve(place.folder());
        if (place == Place.WORKTREE) {
            sandbox.folder = sandbox.root.resolve(Place.FIRST_REPOSITORY.folder());
            sandbox.git("worktree", "add", "--quiet", "-b", "other", folder.toString(), "HEAD~1");
            sandbox.folder = folder;
            return;
        }
        sandbox.folder = sandbox.newRepository(folder);
        // With the same first commit they would count as clones of one project.
        sandbox.commitText("upload.py", "from " + place.folder() + " import pending_invoices\npass\n");
        if (place == Place.BOTH_SETUPS) {
            rekal("init", "--agent", agent.name());
        } else if (place != Place.NOT_SET_UP) {
            rekal("init");
        }
    }

    private void work(StandIn model, Place place) {
        model.converse(
                sandbox,
                modules,
                agent.arguments("Limit the size of uploads."),
                List.of(
                        new Step.Read("I will read the uploader.", "upload.py"),
                        new Step.Edit(
                                "I set upload_batch_limit to 48 " + place.reason + ".",
                                "upload.py",
                                "pass",
                                place.line()),
                        new Step.Run("I will commit.", "git commit --all --message 'Limit uploads'"),
                        new Step.Finish("It is committed.")));
        if (place != Place.NOT_SET_UP) {
            Waiting.until(
                    "the commit is captured",
                    () -> sandbox.run(program, "why", "upload.py:2").out().contains(place.reason));
            model.converse(sandbox, modules, agent.arguments(ScriptedSessions.SECOND_PROMPT), place.secondSession());
            sandbox.git("checkout", "--quiet", ".");
            rekal("stop");
        }
        Sandbox.write(results.resolve(place.fileOf(REQUESTS)), JsonText.write(model.requests()));
        Sandbox.write(results.resolve(place.fileOf(GIT_STATUS)), sandbox.git("status", "--porcelain", "--ignored"));
    }

    private void rekal(String... arguments) {
        sandbox.run(program, arguments).succeeded();
    }
}
