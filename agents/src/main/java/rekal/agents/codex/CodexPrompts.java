package rekal.agents.codex;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.reader.TypedWords;

/** Separates what a person typed from what Codex and its editors send in their name. */
final class CodexPrompts {
    /** The last four hold the output of commands, and come with an imported session. */
    static final TypedWords WORDS = TypedWords.without("""
            environment_context user_instructions turn_aborted user_shell_command user_action skill hook_prompt \
            hook_context goal_context codex_internal_context collaboration_mode subagent_notification \
            agent_message_board_notification recommended_plugins apps_instructions catalog_apps_instructions \
            plugins_instructions skills_instructions environments_instructions developer_instructions \
            managed_developer_instructions model_instructions model_switch model_catalog_change multi_agent_mode \
            multi_agent_role persistent_mode context_window context_window_guidance context_window_reminder \
            content_filter_guidance current_time_reminder current_time_unavailable rollout_budget git_attribution \
            image_resize_notice user_verification_notice realtime_conversation startup_context \
            in-app-browser-context bash-stdout bash-stderr local-command-stdout local-command-stderr""".split(" "));

    /** With {@link #IDE_REQUEST}, these decide the text that a prompt's key is made of, so they cannot change. */
    private static final List<String> OPENINGS = List.of(
            "<environment_context>",
            "<user_instructions>",
            "# AGENTS.md instructions",
            "<turn_aborted>",
            "<user_shell_command>",
            "<subagent_notification>",
            "<skill>",
            "<user_action>",
            "<permissions instructions>",
            "<collaboration_mode>",
            "<hook_prompt",
            "<goal_context>",
            "<codex_internal_context",
            "<recommended_plugins>",
            "Warning: apply_patch was requested via",
            "Warning: The maximum number of unified exec");

    private static final String IDE_REQUEST = "## My request for Codex:";

    /** An editor lists open files and the like under headings of its own, and then names the request. */
    private static final Pattern EDITOR_CONTEXT = Pattern.compile("(?s)# (?:Context from my IDE setup"
            + "|(?:Files|Applications) (?:mentioned|pasted) by the user|In app browser|Chrome tabs|Selected text"
            + "|(?:Diff|Browser) comments|Review findings):.*?\\n## My request(?: for [\\w ]{1,30})?:");

    /** Whole blocks of Codex's that are not one element. */
    private static final Pattern NOTICE =
            Pattern.compile("# AGENTS\\.md instructions(?: for \\S*[/\\\\].*)?(?:\\z|\\s+<INSTRUCTIONS>)"
                    + "|<permissions instructions>|</?image(?: [^>]*)?>\\z"
                    + "|Warning: (?:apply_patch was requested via|The maximum number of unified exec)");

    /** Codex lists its plugins under a tag that Maven's files have too. */
    private static final Pattern PLUGINS = Pattern.compile("(?s)<plugins>.*?</plugins>");

    private static final Pattern MAVEN = Pattern.compile("<(?:groupId|artifactId)>");
    private static final String REPLIES = "send_user_message_question_reply";

    private CodexPrompts() {}

    /** What a message's key is made of. Empty for nearly all that no person wrote. */
    static String keyText(List<String> blocks) {
        return blocks.stream()
                .map(String::strip)
                .filter(text -> OPENINGS.stream().noneMatch(text::startsWith) && !text.matches("</?image[^>]*>"))
                .map(CodexPrompts::request)
                .collect(Collectors.joining("\n\n"))
                .strip();
    }

    /** Empty if the person typed none of it. */
    static String typed(List<String> blocks) {
        return blocks.stream()
                .map(String::strip)
                .filter(text -> !isInjected(text))
                .map(text -> typed(request(text)))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    static String typed(String prompt) {
        String text = WORDS.of(ImportedTurns.opensWithOutput(prompt) ? ImportedTurns.withoutTools(prompt) : prompt);
        Matcher plugins = PLUGINS.matcher(text);
        if (plugins.lookingAt() && !MAVEN.matcher(plugins.group()).find()) {
            text = WORDS.of(text.substring(plugins.end()));
        }
        if (RelayedMessages.isOne(text) || isAutomation(text)) {
            return "";
        }
        if (RelayedMessages.isElement(text, "realtime_delegation")) {
            // The voice model hands on what the person said aloud.
            return RelayedMessages.input(text);
        }
        if (RelayedMessages.isElement(text, REPLIES)) {
            return answers(text);
        }
        Matcher context = EDITOR_CONTEXT.matcher(text);
        return context.lookingAt() ? text.substring(context.end()).strip() : text;
    }

    private static boolean isAutomation(String text) {
        return RelayedMessages.isElement(text, "heartbeat") && text.contains("<automation_id>");
    }

    /** Each reply repeats the agent's question beside the person's answer. */
    private static String answers(String replies) {
        List<Json> items = JsonText.parse(Fields.between(replies, REPLIES)).items();
        return items.isEmpty()
                ? replies
                : items.stream()
                        .map(reply -> reply.text("answer"))
                        .collect(Collectors.joining("\n"))
                        .strip();
    }

    /** A command's output or a skill's text may hold the closing tag too, so only the block's two ends tell. */
    private static boolean isInjected(String block) {
        return NOTICE.matcher(block).lookingAt()
                || WORDS.injected().stream()
                        .anyMatch(tag -> block.startsWith("<" + tag + ">") && block.endsWith("</" + tag + ">"));
    }

    private static String request(String text) {
        int request = text.startsWith("#") ? text.indexOf(IDE_REQUEST) : -1;
        return request < 0
                ? text
                : text.substring(request + IDE_REQUEST.length()).strip();
    }
}
