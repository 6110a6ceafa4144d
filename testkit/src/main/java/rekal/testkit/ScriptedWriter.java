package rekal.testkit;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A {@code rekal.writer} for a sandbox. It records each prompt, and then does what it was last told to. */
public final class ScriptedWriter {
    /** A reply that is sound for any prompt. */
    public static final String SOUND = """
            echo '{"kind": "goal", "text": "The work was asked for.", "cites": [1], "weight": 2}'""";

    private static final String END = "=== end of the prompt ===\n";

    private final Path script;
    private final Path prompts;

    /** Names itself in the user's settings. */
    public ScriptedWriter(Sandbox sandbox) {
        script = sandbox.root.resolve("writer.sh");
        prompts = Sandbox.write(sandbox.root.resolve("prompts"), "");
        sandbox.git("config", "--global", "rekal.writer", "'" + script + "'");
        does(SOUND);
    }

    /** Shell commands, which have the prompt in {@code $prompt}. */
    public void does(String commands) {
        Sandbox.script(script, """
                #!/bin/sh
                prompt=$(cat)
                printf '%%s\\n%%s' "$prompt" '%s' >>'%s'
                %s
                """.formatted(END, prompts, commands));
    }

    /** Oldest first. */
    public List<String> prompts() {
        return Pattern.compile(END)
                .splitAsStream(Sandbox.read(prompts))
                .filter(prompt -> !prompt.isEmpty())
                .toList();
    }
}
