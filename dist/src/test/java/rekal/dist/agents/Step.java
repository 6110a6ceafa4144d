package rekal.dist.agents;

/** One reply of the scripted model: some words, and usually a tool call. Files are named from the repository's root. */
sealed interface Step {
    String words();

    record Run(String words, String command) implements Step {}

    /** Some agents refuse to edit a file that they have not read. */
    record Read(String words, String file) implements Step {}

    record Edit(String words, String file, String oldLine, String newLine) implements Step {}

    /** Calls rekal's MCP tool {@code why}. */
    record AskWhy(String words, String target) implements Step {}

    /** Words without a tool call, which end the session. */
    record Finish(String words) implements Step {}
}
