package rekal.agents.claude;

import rekal.capture.json.Json;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;

/** Keeps each version of a plan once, though it is drafted in a file, proposed, and echoed on approval. */
final class Plans {
    private static final String HANDOVER = "Implement the following plan:";
    private static final String HANDOVER_FOOTER = "\n\nIf you need specific details from before exiting plan mode";
    private static final String FEEDBACK = "\n\nUser feedback on this plan:";

    private long last;
    private long file;

    Plans(Json state) {
        last = state.number("last");
        file = state.number("file");
    }

    Object state() {
        return Json.object("last", last, "file", file);
    }

    /** Notes where drafts go, which a setting can move into the repository. */
    void draftedIn(String path) {
        file = Hashes.text(path);
    }

    boolean isDraft(String path) {
        return path.endsWith(".md") && (path.contains("claude/plans/") || Hashes.text(path) == file);
    }

    void offer(ClaudeRecord record, String block, String plan) {
        String text = plan.strip();
        if (!text.isEmpty() && Hashes.text(text) != last) {
            last = Hashes.text(text);
            record.turn(block, Role.PLAN, text);
        }
    }

    static boolean isHandover(Json record, String prompt) {
        return record.get("planContent").isText() || prompt.startsWith(HANDOVER);
    }

    /** A prompt that opens a fresh context with an approved plan, and perhaps a remark on it. */
    void handOver(ClaudeRecord record, String prompt) {
        int feedback = prompt.lastIndexOf(FEEDBACK);
        String plan = record.json().text("planContent");
        if (plan.isBlank()) {
            int end = prompt.lastIndexOf(HANDOVER_FOOTER);
            if (end < 0) {
                end = feedback >= 0 ? feedback : prompt.length();
            }
            plan = prompt.substring(prompt.startsWith(HANDOVER) ? HANDOVER.length() : 0, end);
        }
        offer(record, "0", plan);
        if (feedback >= 0) {
            record.turn(
                    "feedback",
                    Role.HUMAN,
                    prompt.substring(feedback + FEEDBACK.length()).strip());
        }
    }
}
