package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;

/** Long sessions of random steps, among them those that span several records. */
public final class RandomSessions {
    private RandomSessions() {}

    /** Lengths at which to cut a file, in ascending order. The last two are just before and at its end. */
    public static int[] cuts(int length, int count, Random random) {
        return IntStream.concat(random.ints(count, 0, length), IntStream.of(length - 1, length))
                .sorted()
                .toArray();
    }

    public static Path claude(Fixtures fixtures, Random random) {
        ClaudeTranscript session = fixtures.claude().line(object("type", "ai-title", "aiTitle", "Early title"));
        String fork = null;
        for (int step = 0; step < 60; step++) {
            String text = "step " + random.nextInt(8) + " 再试 TOKEN=a1b2c3d4e5";
            switch (random.nextInt(11)) {
                case 0 -> session.human(text);
                case 1 -> session.queue("enqueue", text).assistant("busy").queue("remove", null);
                case 2 -> session.queue("enqueue", text).queue("remove", null).queuedCommand(text, "prompt");
                case 3 ->
                    session.queue("enqueue", text)
                            .assistant("busy")
                            .queue("dequeue", null)
                            .human(text);
                case 4 -> session.edit(fixtures.folder.resolve("f" + step), text + "\nline " + step);
                case 5 -> session.shell("git commit -qm 'Step " + step + "'", "");
                case 6 ->
                    session.response("msg_" + step, 2, object("type", "thinking"))
                            .response("msg_" + step, 50, object("type", "text", "text", text));
                case 7 ->
                    session.result(
                            session.call("ExitPlanMode", "plan", "# " + text),
                            "ok",
                            false,
                            "toolUseResult",
                            object("plan", "# " + text));
                case 8 -> {
                    session.last = fork = fork == null ? session.last : fork;
                    session.human("again " + step);
                }
                case 9 ->
                    session.human("task " + step, "isSidechain", true, "parentUuid", null)
                            .human("more", "isSidechain", true);
                default -> session.assistant("réponse 😀 ".repeat(1 + random.nextInt(120)));
            }
        }
        return session.file;
    }

    public static Path codex(Fixtures fixtures, Random random) {
        CodexRollout rollout = fixtures.codex().meta();
        for (int step = 0; step < 60; step++) {
            switch (random.nextInt(7)) {
                case 0 -> rollout.turn();
                case 1 -> rollout.tokens(100, 10, step);
                case 2 ->
                    rollout.custom(
                            "apply_patch",
                            "*** Begin Patch\n*** Add File: f\n+" + step + "\n*** End Patch",
                            "Success.");
                case 3 ->
                    rollout.function("exec_command", object("cmd", "git commit -m x"), "[main 1a2b3c4] Step " + step);
                case 4 -> rollout.message("assistant", "réponse");
                default -> rollout.exchange("step " + random.nextInt(2), "réponse");
            }
        }
        return rollout.file;
    }
}
