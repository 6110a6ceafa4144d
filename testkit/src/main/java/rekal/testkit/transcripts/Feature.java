package rekal.testkit.transcripts;

import java.util.Locale;

/** What can happen in a conversation. Each is a column of the manual's table. */
public enum Feature {
    PROMPT,
    INJECTED_BLOCK,
    EDIT,
    FAILED_COMMAND,
    QUESTION,
    REWIND,
    FORK,
    COMPACTION,
    SUBAGENT;

    public String column() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
