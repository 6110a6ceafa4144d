package rekal.dist.agents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.NoteReplies;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Feature;

/**
 * Takes an agent through every {@link Feature} that it has, in one conversation. It runs inside the {@link Isolation}, and leaves
 * files for {@link StoryChecks} to judge.
 */
final class Story {
    static final String INSTRUCTION = "Every amount in this project is a whole number of cents.";
    static final String ERROR = "error: the uploader has no batch limit";
    static final String SUMMARY = "So far uploads got a limit, and a log was planned.";

    static final Step.Run FAILING = new Step.Run("I will run the check.", "sh check.sh");
    static final Step.Edit EDITING = new Step.Edit(
            "I set the limit to 48 because the billing gateway rejects any larger batch.",
            "upload.py",
            "pass",
            "upload_batch_limit = min(pending_invoices, 48)");
    static final Step.Ask ASKING = new Step.Ask("That is for you to say.", "What should become of failed uploads?");
    static final Step.Delegate DELEGATING = new Step.Delegate(
            "I will have them looked up.", "List every caller of the uploader.", "Only the nightly job calls it.");

    static final Exchange WORK = new Exchange(
            "Limit the size of uploads.",
            List.of(
                    FAILING,
                    new Step.Read("I will read the uploader.", "upload.py"),
                    EDITING,
                    new Step.Finish("The limit is set.")));
    static final Exchange QUESTION =
            new Exchange("Now deal with failed uploads.", List.of(ASKING, new Step.Finish("They will be kept.")));
    static final Exchange DELEGATION = new Exchange(
            "Who uses the uploader?", List.of(DELEGATING, new Step.Finish("The search is in good hands.")));
    static final Exchange TAKEN_BACK = Exchange.of("Think about a queue.", "A queue would need a broker.");
    static final Exchange INSTEAD = Exchange.of("Think about a timer instead.", "A timer needs nothing new.");
    static final Exchange IN_FORK = Exchange.of("What about a log?", "A log would show each batch.");
    static final Exchange AFTER_SUMMARY = Exchange.of("What is left to do?", "Only the log is left.");

    static final String TOKENS_SERVED = "tokens-served";
    static final String FILES_WITH_INSTRUCTION = "files-with-instruction";
    static final String TURNS = "turns";
    static final String CALLS = "calls";
    static final String TOKENS = "tokens";
    static final String WHY = "why";
    static final String STATUS = "status";

    /** When rekal reads the transcripts. Each way fills a ledger of its own. */
    enum Capture {
        AFTER_EACH_EXCHANGE,
        ONLY_AT_THE_END;

        String fileOf(String result) {
            return name().toLowerCase(Locale.ROOT) + "." + result;
        }
    }

    private final RealAgent agent;
    private final Path modules;
    private final String program;
    private final Sandbox sandbox;
    private final Path results;

    private Story(String[] arguments) {
        agent = RealAgent.named(arguments[0]);
        modules = Path.of(arguments[1]);
        program = arguments[2];
        sandbox = new Sandbox(Path.of(arguments[3]), "repo");
        results = Path.of(arguments[4]);
    }

    /** Takes the same arguments as {@link ScriptedSessions#main}. */
    public static void main(String[] arguments) throws IOException {
        new Story(arguments).run();
    }

    private void run() throws IOException {
        Path transcripts = sandbox.home.resolve(agent.transcripts());
        try (StandIn model = new StandIn(agent, NoteReplies.of())) {
            setUp(model);
            try (Conversation conversation = agent.open(sandbox, modules)) {
                tell(model, conversation);
            }
            save(TOKENS_SERVED, JsonText.write(tokensOf(model.scriptedReplies())));
            save(
                    FILES_WITH_INSTRUCTION,
                    sandbox.run("grep", "-rlF", INSTRUCTION, transcripts.toString())
                            .out());
            sandbox.git("commit", "--message", "Limit uploads", EDITING.file());
            saveLedger(Capture.AFTER_EACH_EXCHANGE);

            rekal("stop");
            Files.move(sandbox.store(), sandbox.root.resolve("first-store"));
            rekal("init");
            saveLedger(Capture.ONLY_AT_THE_END);
        } finally {
            sandbox.run(program, "stop");
            sandbox.run(
                    "cp",
                    "-R",
                    transcripts.toString(),
                    results.resolve("transcripts").toString());
        }
    }

    private void setUp(StandIn model) throws IOException {
        sandbox.variables.put(
                "TMPDIR", Files.createDirectories(sandbox.root.resolve("tmp")).toString());
        // So that no result depends on the machine's speed.
        sandbox.variables.put("REKAL_HOOK_SECONDS", "60");
        sandbox.commitText("check.sh", "echo '" + ERROR + "' >&2\nexit 1\n");
        sandbox.commitText("upload.py", "from billing import pending_invoices\npass\n");
        sandbox.commitText(agent.instructionsFile(), INSTRUCTION + "\n");
        agent.configure(sandbox, model.url());
        if (agent instanceof HookedAgent hooked) {
            rekal("init", "--agent", agent.name());
            hooked.approveRekal(sandbox, modules);
        } else {
            rekal("init");
        }
    }

    private void tell(StandIn model, Conversation conversation) {
        hold(WORK, model, conversation);
        if (agent.features().contains(Feature.QUESTION)) {
            hold(QUESTION, model, conversation);
        }
        if (agent.features().contains(Feature.SUBAGENT)) {
            hold(DELEGATION, model, conversation);
        }
        if (agent.features().contains(Feature.REWIND)) {
            hold(TAKEN_BACK, model, conversation);
            conversation.rewind();
            hold(INSTEAD, model, conversation);
        }
        if (agent.features().contains(Feature.FORK)) {
            conversation.fork();
            hold(IN_FORK, model, conversation);
        }
        if (agent.features().contains(Feature.COMPACTION)) {
            model.summarise(SUMMARY);
            conversation.compact();
            hold(AFTER_SUMMARY, model, conversation);
        }
    }

    private void hold(Exchange exchange, StandIn model, Conversation conversation) {
        model.play(exchange.steps(), sandbox.folder);
        conversation.say(exchange);
        Waiting.until("the model has given every reply to: " + exchange.prompt(), model::isDone);
        // It shows whether a rewind, a fork or a compaction has changed what the model is told.
        save(requestFor(exchange), model.requests().getFirst().toString());
        rekal("watch", "--once");
    }

    /** The file with the model's first request in an exchange. */
    static String requestFor(Exchange exchange) {
        return "request." + exchange.prompt().replaceAll("\\W+", "-") + "json";
    }

    private static List<Map<String, Object>> tokensOf(List<Reply> replies) {
        return replies.stream()
                .map(reply -> Json.object(
                        "words", reply.step().words(), "input", reply.inputTokens(), "output", reply.outputTokens()))
                .toList();
    }

    private void saveLedger(Capture capture) {
        rekal("watch", "--once");
        save(capture.fileOf(TURNS), query("""
                SELECT session_id, parent_session_id, role, content, abandoned
                FROM turns t JOIN sessions s ON s.id = t.session_id ORDER BY session_id, turn_index"""));
        save(capture.fileOf(CALLS), query("SELECT tool, path, cmd_prefix, is_edit, outcome, error FROM tool_calls"));
        save(capture.fileOf(TOKENS), query("""
                SELECT sum(input_tokens)::BIGINT AS input, sum(output_tokens)::BIGINT AS output FROM token_usage"""));
        save(
                capture.fileOf(WHY),
                sandbox.run(program, "why", EDITING.file() + ":2").out());
        save(capture.fileOf(STATUS), sandbox.run(program, "status", "--json").out());
    }

    private String query(String sql) {
        return rekal("query", sql, "--json");
    }

    private String rekal(String... arguments) {
        return sandbox.run(program, arguments).succeeded().out();
    }

    private void save(String result, String text) {
        Sandbox.write(results.resolve(result), text);
    }
}
