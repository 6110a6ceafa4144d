package rekal.search.recall;

/**
 * Something to tell an agent, and where to read on.
 *
 * @param about the same for all reminders of one thing, which is told once in a session
 * @param text what follows "rekal recalls"
 */
public record Reminder(long about, String text, String sessionId, int turn) {}
