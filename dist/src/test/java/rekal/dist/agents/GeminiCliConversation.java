package rekal.dist.agents;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Drives Gemini CLI in a terminal of tmux's, since only there does it ask questions, rewind and compress on request. */
final class GeminiCliConversation implements Conversation {
    private static final String READY = "Type your message";
    private static final String INPUT = " * ";
    private static final String BUSY = "esc to cancel";
    private static final int SECONDS_TO_TAKE = 8;

    private final Sandbox sandbox;
    private final Path program;
    private Exchange last = Exchange.of("", "");
    private String lastScreen = "";

    GeminiCliConversation(Sandbox sandbox, Path program) {
        this.sandbox = sandbox;
        this.program = program;
        start();
    }

    @Override
    public void say(Exchange exchange) {
        last = exchange;
        enter(exchange.prompt());
        Waiting.until("Gemini CLI has answered", () -> {
            String screen = screen();
            if (screen.contains("Enter to select")) {
                // The first choice is the answer.
                press("Enter");
                return false;
            }
            return isIdle(screen) && screen.contains(exchange.lastWords());
        });
    }

    @Override
    public void rewind() {
        enter("/rewind");
        awaitText("Stay at current position");
        press("Up");
        press("Enter");
        awaitText("Rewind conversation");
        press("Enter");
        // It offers the prompt again, for editing.
        awaitText(INPUT + last.prompt());
        press("C-u");
        awaitText(READY);
    }

    @Override
    public void fork() {
        close();
        Path chat = Sandbox.filesIn(sandbox.home.resolve(".gemini/tmp")).stream()
                .filter(file -> file.getFileName().toString().startsWith("session-"))
                .findFirst()
                .orElseThrow();
        start("--session-file", chat.toString());
        // It takes prompts before it has loaded the history, and then loses them.
        Waiting.until("Gemini CLI has loaded the history", () -> {
            String screen = screen();
            return isIdle(screen) && screen.contains(last.lastWords()) && !screen.contains("Resuming session");
        });
    }

    @Override
    public void compact() {
        enter("/compress");
        awaitText("compressed from");
    }

    @Override
    public void close() {
        enter("/quit");
        Waiting.until("Gemini CLI has ended", () -> tmux("has-session").exitCode() != 0);
    }

    private void start(String... options) {
        List<String> command = new ArrayList<>(List.of("new-session", "-d", "-x", "120", "-y", "60"));
        command.addAll(List.of(program.toString(), "-m", "gemini-2.5-pro", "--approval-mode", "yolo"));
        command.addAll(List.of(options));
        tmux(command.toArray(String[]::new)).succeeded();
        awaitText(READY);
    }

    private void enter(String text) {
        // It is pasted, since a typed question mark can open the help.
        tmux("set-buffer", text).succeeded();
        tmux("paste-buffer", "-p").succeeded();
        String unsent = INPUT + text;
        awaitText(unsent);
        // An Enter that it handles just after a paste is dropped, which happens on a busy machine.
        Waiting.until("Gemini CLI has taken: " + text, () -> {
            press("Enter");
            for (int second = 0; second < SECONDS_TO_TAKE && screen().contains(unsent); second++) {
                Waiting.pause();
            }
            return !screen().contains(unsent);
        });
    }

    private void press(String key) {
        // Keys that follow each other at once count as pasted text.
        Waiting.pause();
        tmux("send-keys", key).succeeded();
    }

    private static boolean isIdle(String screen) {
        return screen.contains(READY) && !screen.contains(BUSY);
    }

    private void awaitText(String text) {
        Waiting.until("the screen shows " + text, () -> screen().contains(text));
    }

    /** Empty once Gemini CLI has ended. Each change is logged. */
    private String screen() {
        String screen = tmux("capture-pane", "-p").out().strip();
        if (!screen.equals(lastScreen)) {
            System.out.println(screen);
            lastScreen = screen;
        }
        return screen;
    }

    private Output tmux(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "tmux",
                "-u",
                "-f",
                "/dev/null",
                "-S",
                sandbox.root.resolve("tmux").toString()));
        command.addAll(List.of(arguments));
        return sandbox.run(sandbox.folder, command);
    }
}
