package rekal.agents.cursor;

import java.util.stream.Stream;
import rekal.capture.reader.Fields;
import rekal.capture.reader.TypedWords;

/** Separates what a person typed from the context that Cursor sends with it. */
final class CursorPrompts {
    private static final String QUERY = "user_query";

    /** Its {@code <rules>} and {@code <timestamp>} are names that people use too, and count only as a whole message. */
    static final TypedWords WORDS = TypedWords.without("""
            user_info project_layout git_status always_applied_workspace_rules agent_requestable_workspace_rules \
            user_rules cursor_rules_context cursor_commands agent_skills available_skills manually_attached_skills \
            agent_transcripts cloud_instructions cloud_task_instructions open_and_recently_viewed_files attached_files \
            image_files additional_data system_reminder system-reminder instructions_update mcp_instructions \
            mcp_file_system mcp_file_system_servers dynamic_tool_catalog system_notification task_notification \
            agent_notification system-communication previous_conversation_summary""".split(" "));

    private static final TypedWords AROUND_QUERY =
            TypedWords.without(Stream.concat(WORDS.injected().stream(), Stream.of("rules", "timestamp"))
                    .toArray(String[]::new));

    private CursorPrompts() {}

    /** Of a message in a transcript, which is as the model got it. */
    static String typed(String message) {
        if (message.contains('<' + QUERY + '>')) {
            return Fields.within(message, QUERY);
        }
        return AROUND_QUERY.of(message).isEmpty() ? "" : WORDS.of(message);
    }
}
