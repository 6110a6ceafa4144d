package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rekal.testkit.Sandbox;

/** The full transcript of Antigravity's command. It counts no tokens, and its times are whole seconds. */
final class AntigravityRecorder extends Recorder {
    private static final String ROOT = ".gemini/antigravity-cli/";

    private final List<Object> steps = new ArrayList<>();
    private int index;
    private int lastPrompt;

    AntigravityRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(
                Feature.FORK, "no description or sample of one is known",
                Feature.COMPACTION, "its checkpoints only list the prompts again, so rekal keeps none",
                Feature.SUBAGENT, "a subagent's transcript does not name its parent");
    }

    @Override
    public void prompt(String text) {
        // The first prompt is listed before its conversation has an id.
        Object listed = json(
                "{'display':?,'timestamp':?,'workspace':?,'conversationId':?}",
                text,
                now().toEpochMilli(),
                folder,
                steps.isEmpty() ? null : session);
        Sandbox.append(fixtures.home.resolve(ROOT + "history.jsonl"), listed + "\n");
        lastPrompt = index;
        step(
                "USER_EXPLICIT",
                "USER_INPUT",
                "<USER_REQUEST>\n" + text + "\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nThe current local time is: "
                        + now() + ".\n</ADDITIONAL_METADATA>");
    }

    @Override
    public void prompt(String text, String injected) {
        prompt(text);
        step("SYSTEM", "EPHEMERAL_MESSAGE", "<EPHEMERAL_MESSAGE>\n" + injected + "\n</EPHEMERAL_MESSAGE>");
    }

    @Override
    public void answer(String text) {
        step("MODEL", "PLANNER_RESPONSE", text);
    }

    @Override
    public void edit(Path file, String before, String after) {
        call(
                "replace_file_content",
                json("{'TargetFile':?,'TargetContent':?,'ReplacementContent':?,'StartLine':1}", file, before, after),
                "CODE_ACTION",
                "The following changes were made to: " + file + ".\n[diff_block_start]\n" + hunk(before, after)
                        + "[diff_block_end]");
    }

    @Override
    public void fail(String command, String output) {
        call(
                "run_command",
                json("{'CommandLine':?,'Cwd':?}", command, folder),
                "RUN_COMMAND",
                "\n\t\t\t\tThe command failed with exit code: 2\n\t\t\t\tOutput:\n\t\t\t\t" + output + "\n");
    }

    @Override
    public void ask(String question, String chosen, String other) {
        call(
                "ask_question",
                json("{'questions':[{'question':?,'options':[?,?],'is_multi_select':false}]}", question, chosen, other),
                "ASK_QUESTION",
                "A1: " + chosen);
    }

    @Override
    public void rewind() {
        index = lastPrompt;
    }

    private void call(String tool, Object arguments, String resultType, String output) {
        add(json("""
                {'step_index':?,'source':'MODEL','type':'PLANNER_RESPONSE','status':'DONE','created_at':?,
                'tool_calls':[{'name':?,'args':?}]}""", index++, second(), tool, arguments));
        step("MODEL", resultType, "Created At: %s\nCompleted At: %<s\n%s".formatted(second(), output));
    }

    private void step(String source, String type, String content) {
        add(json(
                "{'step_index':?,'source':?,'type':?,'status':'DONE','created_at':?,'content':?}",
                index++,
                source,
                type,
                second(),
                content));
    }

    private Instant second() {
        return tick().truncatedTo(ChronoUnit.SECONDS);
    }

    private void add(Object step) {
        steps.add(step);
        writeLog(ROOT + "brain/" + session + "/.system_generated/logs/transcript_full.jsonl", steps);
    }
}
