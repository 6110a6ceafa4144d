package rekal.dist.agents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import rekal.capture.json.JsonText;
import rekal.capture.reader.OwnOutput;
import rekal.testkit.NoteReplies;
import rekal.testkit.Sandbox;

/**
 * The program that runs inside the {@link Isolation}. It hosts the stand-in, has an agent work in a new
 * repository, at last with notes on, and leaves what the model received and what rekal answered in files, for {@link AgentChecks} to judge.
 */
final class ScriptedSessions {
    static final String FIRST_PROMPT = "Make the check pass, and then limit the size of uploads.";
    static final String SECOND_PROMPT = "Please carry on with the work.";
    private static final String CHECK = "sh check.sh";
    static final String ERROR = "error: the ledger schema is missing column tenant_id";
    static final String CAUSE =
            "The check fails because the schema lacks the tenant_id column, which the loader reads first.";
    static final String REASON = "I set upload_batch_limit to 48 because the billing gateway rejects any larger batch.";
    static final String SUBJECT = "Add the tenant and limit uploads";

    static final String NOTE = "Failed uploads wait before a retry, because the billing gateway throttles quick ones.";

    /** It stands in a file and in a skill that the conversation names in the way that makes an agent attach them. */
    static final String UNSENT = "swordfish";

    private static final String RETRY_LINE = "upload_retry_delay = seconds_between_attempts(250)";
    private static final String BROKEN_SCHEMA = "create table ledger (id integer);";
    private static final String FIXED_SCHEMA = "create table ledger (id integer, tenant_id integer);";
    private static final String EXPLAINED_LINE = "upload_batch_limit = min(pending_invoices, 48)";

    static final Step FAIL_AGAIN = new Step.Run("I will run the check.", CHECK);
    static final Step EDIT_EXPLAINED_LINE =
            new Step.Edit("I will raise it.", "upload.py", EXPLAINED_LINE, "upload_batch_limit = 500");

    private static final List<Step> FIRST = List.of(
            new Step.Run("I will run the check.", CHECK),
            new Step.Read("I will read the schema.", "schema.sql"),
            new Step.Edit(CAUSE, "schema.sql", BROKEN_SCHEMA, FIXED_SCHEMA),
            new Step.Run("I will run the check again.", CHECK),
            new Step.Read("Now for the uploads.", "upload.py"),
            new Step.Edit(REASON, "upload.py", "pass", EXPLAINED_LINE),
            new Step.Run("I will commit.", "git commit --all --message '" + SUBJECT + "'"),
            new Step.Finish("Both changes are committed."));

    static final List<Step> SECOND = List.of(
            FAIL_AGAIN,
            new Step.Read("I will read the uploader.", "upload.py"),
            EDIT_EXPLAINED_LINE,
            new Step.Finish("That is all for now."));

    /** What is left behind, each in a file. */
    enum Result {
        WHY,
        CHECKS,
        FIRST_REQUESTS,
        SECOND_REQUESTS,
        HUMAN_TURNS,
        NOTE_REQUESTS,
        NOTES,
        SESSIONS,
        /** A line for each run of the user's own hook or server, with its folder. */
        STARTED,
        /** The files that have a prompt for notes. */
        PROMPTS_LEFT;

        String fileName() {
            return name().toLowerCase(Locale.ROOT);
        }

        Path in(Path results) {
            return results.resolve(fileName());
        }
    }

    private final HookedAgent agent;
    private final Path modules;
    private final String program;
    private final Sandbox sandbox;
    private final Path results;

    private ScriptedSessions(HookedAgent agent, Path modules, String program, Path scratch, Path results) {
        this.results = results;
        this.agent = agent;
        this.modules = modules;
        this.program = program;
        sandbox = new Sandbox(scratch, "repo");
    }

    /** Takes the agent's name, its {@code node_modules}, rekal's launcher, a scratch folder and one for the results. */
    public static void main(String[] arguments) throws IOException {
        new ScriptedSessions(
                        (HookedAgent) RealAgent.named(arguments[0]),
                        Path.of(arguments[1]),
                        arguments[2],
                        Path.of(arguments[3]),
                        Path.of(arguments[4]))
                .run();
    }

    private void run() throws IOException {
        NoteReplies notes =
                NoteReplies.of(NoteReplies.note("decision", NOTE, "throttles").on("retry.py:1"));
        try (StandIn model = new StandIn(agent, notes)) {
            setUp(model);
            firstSession(model);
            secondSession(model);
            if (agent instanceof WritingAgent) {
                sessionWithNotes(model);
            }
        } finally {
            sandbox.run(program, "stop");
        }
    }

    private void setUp(StandIn model) throws IOException {
        sandbox.variables.put(
                "TMPDIR", Files.createDirectories(sandbox.root.resolve("tmp")).toString());
        // So that no result depends on the machine's speed.
        sandbox.variables.put("REKAL_HOOK_SECONDS", "60");
        sandbox.commitText("check.sh", "grep -q tenant_id schema.sql && exit\necho '" + ERROR + "' >&2\nexit 1\n");
        sandbox.commitText("schema.sql", BROKEN_SCHEMA + "\n");
        sandbox.commitText("upload.py", "from billing import pending_invoices\npass\n");
        sandbox.commitText("retry.py", "pass\n");
        agent.configure(sandbox, model.url());
        if (agent instanceof WritingAgent writer) {
            Path programs = Files.createDirectories(sandbox.root.resolve("bin"));
            Files.createSymbolicLink(programs.resolve(writer.programName()), agent.program(modules));
            sandbox.variables.put("PATH", programs + ":" + sandbox.variables.get("PATH"));
            writer.addHookAndServer(sandbox, loggingProgram("hook"), loggingProgram("server"));
        }
        rekal("init", "--agent", agent.name());
        agent.approveRekal(sandbox, modules);
        // A worker that init has left could capture the first session without any hook.
        rekal("stop");
    }

    private Path loggingProgram(String name) {
        return Sandbox.script(
                sandbox.root.resolve(name),
                "#!/bin/sh\necho \"%s $PWD\" >>'%s'\n".formatted(name, Result.STARTED.in(results)));
    }

    private void firstSession(StandIn model) {
        save(Result.FIRST_REQUESTS, converse(model, FIRST_PROMPT, FIRST));
        // Nothing here asks for a capture: the hooks must have done so.
        String linked =
                "SELECT 1 FROM checkpoint_sessions s JOIN checkpoints c ON c.id = s.checkpoint_id WHERE c.git_sha = '%s'"
                        .formatted(sandbox.git("rev-parse", "HEAD"));
        Waiting.until("the commit is captured", () -> !query(linked).isBlank());
        save(Result.WHY, rekal("why", "upload.py:2"));
    }

    private void secondSession(StandIn model) {
        Sandbox.write(sandbox.folder.resolve("schema.sql"), BROKEN_SCHEMA + "\n");
        // As after ten idle minutes.
        rekal("stop");
        save(Result.SECOND_REQUESTS, converse(model, SECOND_PROMPT, SECOND));
        rekal("watch", "--once");
        save(
                Result.CHECKS,
                query("SELECT outcome, error FROM tool_calls WHERE cmd_prefix = '" + CHECK + "' ORDER BY ts"));
        save(Result.HUMAN_TURNS, query("SELECT content FROM turns WHERE role = 'human' ORDER BY ts"));
    }

    private void sessionWithNotes(StandIn model) {
        sandbox.git("checkout", "--quiet", ".");
        Path file = Sandbox.write(sandbox.root.resolve("unsent.txt"), UNSENT);
        Sandbox.write(
                sandbox.home.resolve(".agents/skills/retries/SKILL.md"),
                "---\nname: retries\ndescription: Retries\n---\n" + UNSENT);
        rekal("init", "--notes");
        // So the worker has the variables that the agent gives its hooks and its shell.
        rekal("stop");
        String reason = "I wait before a retry because the billing gateway throttles quick ones, as @" + file
                + " and @.gemini/settings.json and $retries tell.";
        converse(
                model,
                "Make failed uploads wait.",
                List.of(
                        new Step.Read("I will read the retries.", "retry.py"),
                        new Step.Edit(reason, "retry.py", "pass", RETRY_LINE),
                        new Step.Run("I will commit.", "git commit --all --message 'Wait before a retry'"),
                        new Step.Finish("It is committed.")));
        // No command runs meanwhile, since one might wake the worker.
        Path log = sandbox.store().resolve("log");
        try {
            Waiting.until(
                    "the worker has called the writer", () -> Sandbox.read(log).contains("notes for "));
        } finally {
            System.out.println(Sandbox.read(log));
        }
        rekal("watch", "--once");
        save(Result.NOTE_REQUESTS, JsonText.write(model.noteRequests()));
        save(Result.NOTES, query("SELECT * FROM notes"));
        save(Result.SESSIONS, query("SELECT id FROM sessions"));
        save(
                Result.PROMPTS_LEFT,
                sandbox.run("grep", "-rlF", OwnOutput.NOTES_PROMPT, sandbox.root.toString())
                        .out());
    }

    /** Runs one session, and returns the model's requests as a JSON array. */
    private String converse(StandIn model, String prompt, List<Step> script) {
        model.converse(sandbox, modules, agent.arguments(prompt), script);
        return JsonText.write(model.requests());
    }

    private String query(String sql) {
        return rekal("query", sql, "--json");
    }

    private String rekal(String... arguments) {
        return sandbox.run(program, arguments).succeeded().out();
    }

    private void save(Result result, String text) {
        Sandbox.write(result.in(results), text);
    }
}
