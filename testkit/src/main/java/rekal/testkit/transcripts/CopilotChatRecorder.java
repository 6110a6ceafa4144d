package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rekal.testkit.Jsons;

/** The log of operations in which VS Code saves a chat. It saves a request when its response has ended. */
final class CopilotChatRecorder extends Recorder {
    /** The parts are what the editor showed, and the rounds what the model said. */
    private static final class Request {
        final List<Object> parts = new ArrayList<>();
        final List<Object> rounds = new ArrayList<>();
        final Map<String, Object> results = new LinkedHashMap<>();
        final Map<String, Object> metadata = object("toolCallRounds", rounds, "toolCallResults", results);
        String id = newId();
        String text;
        long millis;
        int tokens;
        boolean isSaved;

        Object result() {
            return json("{'metadata':?}", metadata);
        }

        Object saved() {
            return json("""
                    {'requestId':?,'timestamp':?,'modelId':'copilot/m','message':{'text':?},'response':?,
                    'completionTokens':?,'result':?}""", id, millis, text, parts, tokens, result());
        }
    }

    private final List<Request> requests = new ArrayList<>();
    private final List<Object> operations = new ArrayList<>();
    private String lastRound;

    CopilotChatRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
        startLog();
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(Feature.SUBAGENT, "a subagent is saved as a tool's call, with no conversation of its own");
    }

    @Override
    public void prompt(String text) {
        Request request = new Request();
        request.text = text;
        request.millis = tick().toEpochMilli();
        requests.add(request);
    }

    /** A saved chat keeps what the model got apart from what was typed. */
    @Override
    public void prompt(String text, String injected) {
        prompt(text);
        String rendered = "<context>\n" + injected + "\n</context>\n<userRequest>\n" + text + "\n</userRequest>";
        requests.getLast().metadata.put("renderedUserMessage", json("[{'type':1,'text':?}]", rendered));
    }

    @Override
    public void answer(String text) {
        round(text, List.of());
        requests.getLast().parts.add(json("{'value':?}", text));
        if (requests.getLast().isSaved) {
            add(json("{'kind':2,'k':['requests'],'i':?}", requests.size() - 1));
        }
        requests.getLast().isSaved = true;
        add(json("{'kind':2,'k':['requests'],'v':[?]}", requests.getLast().saved()));
    }

    @Override
    public void edit(Path file, String before, String after) {
        call(
                "replace_string_in_file",
                json("{'filePath':?,'oldString':?,'newString':?}", file, before, after),
                "The following files were successfully edited:\n" + file,
                null);
        requests.getLast()
                .parts
                .add(json("{'kind':'textEditGroup','uri':{'path':?},'edits':[[{'text':?}]],'done':true}", file, after));
    }

    @Override
    public void fail(String command, String output) {
        call(
                "run_in_terminal",
                json("{'command':?}", command),
                output + "\n\nCommand exited with code 2",
                json(
                        "{'kind':'terminal','commandLine':{'original':?},'terminalCommandState':{'exitCode':2}}",
                        command));
    }

    @Override
    public void ask(String question, String chosen, String other) {
        String call = call(
                "vscode_askQuestions",
                json(
                        "{'questions':[{'header':'Choice','question':?,'options':[{'label':?},{'label':?}]}]}",
                        question,
                        chosen,
                        other),
                jsonText("{'answers':{'Choice':{'selected':[?],'freeText':null,'skipped':false}}}", chosen),
                null);
        requests.getLast().parts.add(json("""
                {'kind':'questionCarousel','resolveId':?,'isUsed':true,'data':{'q':{'selectedValue':?}},
                'questions':[{'id':'q','type':'singleSelect','title':'Choice','message':?,'options':[{'label':?},{'label':?}]}]}""", call, chosen, question, chosen, other));
    }

    @Override
    public void rewind() {
        requests.removeLast();
        add(json("{'kind':2,'k':['requests'],'i':?}", requests.size()));
    }

    /** The requests get new ids and times. Their rounds keep theirs. */
    @Override
    public void fork() {
        startSession();
        for (int at = 0; at < requests.size(); at++) {
            requests.get(at).id = newId();
            requests.get(at).millis = began.toEpochMilli() + at;
        }
        startLog();
    }

    @Override
    public void compact(String summary) {
        requests.getLast().metadata.put("summaries", json("[{'toolCallRoundId':?,'text':?}]", lastRound, summary));
        add(json(
                "{'kind':1,'k':['requests',?,'result'],'v':?}",
                requests.size() - 1,
                requests.getLast().result()));
    }

    private String call(String tool, Object arguments, String output, Object shown) {
        String call = "toolu_" + newId() + "__vscode-1";
        round("", List.of(json("{'id':?,'name':?,'arguments':?}", call, tool, Jsons.write(arguments))));
        requests.getLast().results.put(call, json("{'content':[{'value':?}]}", output));
        requests.getLast().parts.add(json("""
                {'kind':'toolInvocationSerialized','toolCallId':?,'toolId':?,'isConfirmed':{'type':1},'isComplete':true,
                'toolSpecificData':?}""", call, tool, shown));
        return call;
    }

    private void round(String text, List<?> calls) {
        lastRound = newId();
        requests.getLast().tokens += spend();
        requests.getLast()
                .rounds
                .add(json(
                        "{'id':?,'response':?,'toolCalls':?,'timestamp':?}",
                        lastRound,
                        text,
                        calls,
                        tick().toEpochMilli()));
    }

    private void startLog() {
        operations.clear();
        operations.add(json(
                "{'kind':0,'v':{'version':3,'sessionId':?,'creationDate':?,'requests':?}}",
                session,
                began.toEpochMilli(),
                requests.stream().map(Request::saved).toList()));
    }

    private void add(Object operation) {
        operations.add(operation);
        writeLog(CopilotChatFiles.workspace(fixtures) + "chatSessions/" + session + ".jsonl", operations);
    }
}
