package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/**
 * Writes a conversation as one agent does, in its newest layout. Follow the agent's own files or source here, and not
 * what its reader expects. An exchange is on disk once it has its answer.
 */
public abstract class Recorder {
    private static final int TOKENS_OF_A_RESPONSE = 10;

    /** JSON that is written as it is. */
    private record Raw(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    final Fixtures fixtures;
    final String folder;
    String session = newId();
    Instant began;

    /** The session that started this one as its subagent, or null. */
    String parent;

    private Instant now;
    private int outputTokens;

    Recorder(Fixtures fixtures, Instant start) {
        this.fixtures = fixtures;
        folder = fixtures.folder.toString();
        began = start;
        now = start;
    }

    /** The steps that cannot be played, each with the reason. A recorder overrides the methods of all others. */
    public abstract Map<Feature, String> lacks();

    public abstract void prompt(String text);

    /** A prompt, with a text that the agent adds to it for the model. */
    public void prompt(String text, String injected) {
        throw unwritten(Feature.INJECTED_BLOCK);
    }

    /** Ends an exchange. */
    public abstract void answer(String text);

    /** Replaces some whole lines of a file. The file itself is not touched. */
    public abstract void edit(Path file, String before, String after);

    /** Runs a command that ends with the exit code 2. */
    public void fail(String command, String output) {
        throw unwritten(Feature.FAILED_COMMAND);
    }

    /** Lets the person choose one of two options. They choose the first. */
    public void ask(String question, String chosen, String other) {
        throw unwritten(Feature.QUESTION);
    }

    /** Takes back the last exchange. A prompt must follow. */
    public abstract void rewind();

    /** Whether a rewind goes on in a copy, and leaves the session as it was. */
    public boolean rewindsIntoANewSession() {
        return false;
    }

    /** Goes on in a new session that has the whole conversation so far. A prompt must follow. */
    public void fork() {
        throw unwritten(Feature.FORK);
    }

    /** Sums up the conversation, between two exchanges. */
    public void compact(String summary) {
        throw unwritten(Feature.COMPACTION);
    }

    /** Gives a subagent a task, and gets its report. */
    public void delegate(String task, String report) {
        throw unwritten(Feature.SUBAGENT);
    }

    /** Lets time pass until a moment. */
    public final void waitUntil(Instant moment) {
        now = moment;
    }

    /** What the agent has counted for all responses so far, each of them once. */
    public final int outputTokens() {
        return outputTokens;
    }

    private UnsupportedOperationException unwritten(Feature step) {
        return new UnsupportedOperationException(getClass().getSimpleName() + " cannot write the step " + step);
    }

    final Instant now() {
        return now;
    }

    /** The time of a new record. */
    final Instant tick() {
        now = now.plusMillis(11);
        return now;
    }

    /** The output tokens of a new response. */
    final int spend() {
        outputTokens += TOKENS_OF_A_RESPONSE;
        return TOKENS_OF_A_RESPONSE;
    }

    final void startSession() {
        session = newId();
        began = tick();
    }

    /** Has another recorder write a subagent's session, and returns its id. */
    final String runSubagent(Recorder subagent, String task, String report) {
        subagent.parent = session;
        subagent.prompt(task);
        subagent.answer(report);
        now = subagent.now;
        outputTokens += subagent.outputTokens;
        return subagent.session;
    }

    static String newId() {
        return UUID.randomUUID().toString();
    }

    /** In the template, single quotes stand for double quotes, and each question mark for the next value. */
    static Object json(String template, Object... values) {
        String[] pieces = template.strip().replace("\n", "").replace('\'', '"').split("\\?", -1);
        if (pieces.length != values.length + 1) {
            throw new IllegalArgumentException(values.length + " values do not fit " + template);
        }
        StringBuilder text = new StringBuilder(pieces[0]);
        for (int at = 0; at < values.length; at++) {
            Object value = values[at];
            text.append(Jsons.write(value instanceof Instant || value instanceof Path ? value.toString() : value))
                    .append(pieces[at + 1]);
        }
        return new Raw(text.toString());
    }

    /** As {@link #json}, for JSON that an agent keeps in a string. */
    static String jsonText(String template, Object... values) {
        return json(template, values).toString();
    }

    static Object textBlock(String text) {
        return json("{'type':'text','text':?}", text);
    }

    /** The lines of a diff that replaces one text with another. */
    static String diffLines(String before, String after) {
        return prefixed("-", before) + "\n" + prefixed("+", after);
    }

    static String prefixed(String prefix, String lines) {
        return lines.lines().map(line -> prefix + line).collect(Collectors.joining("\n"));
    }

    static String hunk(String before, String after) {
        return "@@ -1,%d +1,%d @@\n%s\n"
                .formatted(before.lines().count(), after.lines().count(), diffLines(before, after));
    }

    static void cut(List<?> items, int size) {
        items.subList(size, items.size()).clear();
    }

    final void write(String inHome, Object record) {
        Sandbox.write(fixtures.home.resolve(inHome), Jsons.write(record) + "\n");
    }

    /** Writes in place, so a log that has only grown looks as if it was appended to. */
    final void writeLog(String inHome, Object header, List<?> records) {
        List<Object> all = new ArrayList<>(List.of(header));
        all.addAll(records);
        writeLog(inHome, all);
    }

    final void writeLog(String inHome, List<?> records) {
        Sandbox.write(fixtures.home.resolve(inHome), RewindingAgents.lines(records));
    }
}
