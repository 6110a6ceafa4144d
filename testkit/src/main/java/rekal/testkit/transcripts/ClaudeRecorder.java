package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import rekal.testkit.ClaudeTranscript;

/** Claude Code's log, with subagents in files below it. */
final class ClaudeRecorder extends Recorder {
    private ClaudeTranscript log;
    private String beforeLastPrompt;

    ClaudeRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
        log = fixtures.claude();
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        beforeLastPrompt = log.last;
        next().human(text);
    }

    @Override
    public void prompt(String text, String injected) {
        beforeLastPrompt = log.last;
        next().human(List.of(textBlock("<system-reminder>\n" + injected + "\n</system-reminder>"), textBlock(text)));
        next().record(
                        "attachment",
                        object("attachment", json("{'type':'hook_additional_context','content':[?]}", injected)));
    }

    @Override
    public void answer(String text) {
        next().response("msg_" + newId(), spend(), object("type", "text", "text", text));
    }

    @Override
    public void edit(Path file, String before, String after) {
        String call = call("Edit", json("{'file_path':?,'old_string':?,'new_string':?}", file, before, after));
        Object patch = json(
                "{'filePath':?,'structuredPatch':[{'oldStart':1,'newStart':1,'lines':?}]}",
                file,
                diffLines(before, after).lines().toList());
        next().result(call, "The file " + file + " has been updated successfully.", false, "toolUseResult", patch);
    }

    @Override
    public void fail(String command, String output) {
        String call = call("Bash", json("{'command':?}", command));
        next().result(call, "Exit code 2\n" + output, true, "toolUseResult", "Error: Exit code 2\n" + output);
    }

    @Override
    public void ask(String question, String chosen, String other) {
        Object questions = json("""
                [{'question':?,'header':'Choice','multiSelect':false,
                'options':[{'label':?,'description':''},{'label':?,'description':''}]}]""", question, chosen, other);
        String call = call("AskUserQuestion", json("{'questions':?}", questions));
        String output = "User has answered your questions: \"%s\"=\"%s\".".formatted(question, chosen);
        next().result(
                        call,
                        output,
                        false,
                        "toolUseResult",
                        json("{'questions':?,'answers':{?:?}}", questions, question, chosen));
    }

    @Override
    public void rewind() {
        log.last = beforeLastPrompt;
    }

    @Override
    public void fork() {
        log = log.copy();
    }

    @Override
    public void compact(String summary) {
        next().record(
                        "system",
                        object("subtype", "compact_boundary", "logicalParentUuid", log.last),
                        "parentUuid",
                        null);
        next().human(
                        "This session is being continued from a previous conversation that ran out of context.\n\nSummary:\n"
                                + summary,
                        "isCompactSummary",
                        true);
    }

    @Override
    public void delegate(String task, String report) {
        String call = call("Agent", json("{'description':'Look','subagent_type':'Explore','prompt':?}", task));
        ClaudeRecorder subagent = new ClaudeRecorder(fixtures, tick());
        subagent.log = log.subagent(subagent.session);
        String id = runSubagent(subagent, task, report);
        next().result(
                        call,
                        report,
                        false,
                        "toolUseResult",
                        json("{'agentId':?,'usage':{'output_tokens':?}}", id, subagent.outputTokens()));
    }

    private String call(String tool, Object input) {
        String call = "toolu_" + newId();
        next().response(
                        "msg_" + newId(),
                        spend(),
                        object("type", "tool_use", "id", call, "name", tool, "input", input));
        return call;
    }

    private ClaudeTranscript next() {
        log.time = tick();
        return log;
    }
}
