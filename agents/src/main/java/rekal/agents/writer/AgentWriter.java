package rekal.agents.writer;

import java.io.IOException;
import java.util.Optional;

/** Has an agent's own program answer a prompt, with the user's login, and with no tools, hooks, servers or saved session. */
public interface AgentWriter {
    /** In place of an agent's own system prompt, which is long and asks for work on code. */
    String SYSTEM_PROMPT = "Answer the user's message in the form that it asks for. You have no tools.";

    /** The program's name on the PATH. */
    String program();

    /** Empty for the agent's default. */
    Optional<String> model();

    String answer(String prompt, WriterRun run) throws IOException;
}
