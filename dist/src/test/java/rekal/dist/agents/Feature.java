package rekal.dist.agents;

import java.util.Locale;

/** What can happen in a conversation. Each is a column of the manual's table of what agents support. */
enum Feature {
    PROMPT,
    INJECTED_BLOCK,
    EDIT,
    FAILED_COMMAND,
    QUESTION,
    REWIND,
    FORK,
    COMPACTION,
    SUBAGENT;

    String column() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
