package rekal.engine.checkpoint;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import rekal.testkit.transcripts.Feature;
import rekal.testkit.transcripts.Recorder;

/**
 * The conversation of {@link ReaderContractTest}, with the turns that each step must leave in the ledger. The rewind and the
 * fork come last, so that an agent which copies has one of everything to copy.
 */
final class Story {
    static final String FIRST_PROMPT = "Cap the retry delay.";
    static final String INJECTED = "swordfish";
    static final String FILE = "src/retry.py";
    static final String NEW_LINES = "longest_delay = seconds(30)\ndelay = min(delay * 2, longest_delay)";
    static final String ABANDONED_FILE = "src/jitter.py";
    static final String COMMAND = "make check";
    static final String FAILURE = "error: no rule to make the target check";
    static final String SUMMARY = "The delay is capped, and two clients retry.";

    private final Recorder agent;
    private final Path folder;
    private final Set<Feature> played = EnumSet.noneOf(Feature.class);
    private final List<List<String>> sessions = new ArrayList<>();
    private final List<String> subagents = new ArrayList<>();
    private Instant time;

    Story(Recorder agent, Path folder, Instant start) {
        this.agent = agent;
        this.folder = folder;
        time = start;
    }

    /** Captures twice: before the rewind, since some agents then delete what they take back, and at the end. */
    void play(Runnable capture) {
        sessions.add(new ArrayList<>());
        capTheDelay();
        findTheClients();
        if (plays(Feature.COMPACTION)) {
            agent.compact(SUMMARY);
            expect("summary: " + SUMMARY);
        }
        prompt("Is the cap enough?");
        answer("It is for now.");
        tryJitterAndTakeItBack(capture);
        prompt("Log each retry instead.");
        answer("Each one is logged.");
        if (plays(Feature.FORK)) {
            agent.fork();
            sessions.add(new ArrayList<>());
        }
        // The same words at another time are no copy.
        prompt("Is the cap enough?");
        answer("It still is.");
        capture.run();
    }

    private void capTheDelay() {
        if (plays(Feature.INJECTED_BLOCK)) {
            agent.prompt(FIRST_PROMPT, "The project's rules mention a " + INJECTED + ".");
            expect("human: " + FIRST_PROMPT);
        } else {
            prompt(FIRST_PROMPT);
        }
        if (plays(Feature.EDIT)) {
            agent.edit(folder.resolve(FILE), "delay = delay * 2 + first_delay", NEW_LINES);
        }
        if (plays(Feature.FAILED_COMMAND)) {
            agent.fail(COMMAND, FAILURE);
        }
        if (plays(Feature.QUESTION)) {
            agent.ask("Shall I add the target?", "Leave it out", "Add it");
            expect("assistant: Shall I add the target?\n- Leave it out\n- Add it");
            expect("human: Leave it out");
        }
        answer("It is capped because clients gave up.");
    }

    private void findTheClients() {
        prompt("Who else retries?");
        if (plays(Feature.SUBAGENT)) {
            agent.delegate("List the callers of retry.", "Billing and mail call it.");
            subagents.add("assistant: List the callers of retry.\nassistant: Billing and mail call it.");
        }
        answer("Two clients do.");
    }

    private void tryJitterAndTakeItBack(Runnable capture) {
        int start = sessions.getLast().size();
        prompt("Add jitter.");
        agent.edit(folder.resolve(ABANDONED_FILE), "jitter = no_jitter_at_all()", "jitter = random_share_of(delay)");
        answer("It has jitter.");
        capture.run();
        if (plays(Feature.REWIND)) {
            agent.rewind();
            List<String> turns = sessions.getLast();
            turns.subList(start, turns.size()).replaceAll(turn -> turn.replaceFirst(":", " (abandoned):"));
            if (agent.rewindsIntoANewSession()) {
                sessions.add(new ArrayList<>());
            }
        }
    }

    private void prompt(String text) {
        if (plays(Feature.PROMPT)) {
            agent.prompt(text);
            expect("human: " + text);
        }
    }

    private void answer(String text) {
        agent.answer(text);
        expect("assistant: " + text);
    }

    private void expect(String turn) {
        sessions.getLast().add(turn);
    }

    /** Some seconds pass before each step. */
    private boolean plays(Feature step) {
        if (agent.lacks().containsKey(step)) {
            return false;
        }
        time = time.plusSeconds(20);
        agent.waitUntil(time);
        played.add(step);
        return true;
    }

    Set<Feature> played() {
        return played;
    }

    /** Empty if the step was not played. */
    List<String> ifPlayed(Feature step, String expected) {
        return played.contains(step) ? List.of(expected) : List.of();
    }

    /** The turns of each of the person's sessions, one below the other. */
    List<String> sessions() {
        return sessions.stream().map(turns -> String.join("\n", turns)).toList();
    }

    List<String> subagents() {
        return subagents;
    }
}
