package rekal.agents.claude;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.json.Json;

/** Who answers Claude Code. A transcript names no address, but each provider marks its responses in its own way. */
enum ClaudeProvider {
    ANTHROPIC("Anthropic"),
    BEDROCK("Amazon Bedrock"),
    VERTEX("Vertex AI"),
    /** A gateway, or the server of another model. */
    CUSTOM("a custom endpoint");

    private static final Pattern ROUTING = Pattern.compile("ANTHROPIC_(?:\\w*BASE_URL|UNIX_SOCKET)"
            + "|CLAUDE_CODE_USE_(?:BEDROCK|MANTLE|VERTEX|FOUNDRY|GATEWAY|ANTHROPIC_\\w+)");
    private static final Set<String> NO_CHANGE =
            Set.of("", "0", "false", "https://api.anthropic.com", "https://api.anthropic.com/");
    private static final Pattern ANTHROPICS_REQUEST = Pattern.compile("req_01\\w{20,}");

    final String label;

    ClaudeProvider(String label) {
        this.label = label;
    }

    static boolean isRouting(String variable) {
        return ROUTING.matcher(variable).matches();
    }

    /** Where requests go with some variables. */
    static ClaudeProvider chosenBy(Map<String, String> variables) {
        Set<String> routes = variables.entrySet().stream()
                .filter(variable -> isRouting(variable.getKey()) && !NO_CHANGE.contains(variable.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        if (routes.contains("CLAUDE_CODE_USE_BEDROCK") || routes.contains("CLAUDE_CODE_USE_MANTLE")) {
            return BEDROCK;
        }
        if (routes.contains("CLAUDE_CODE_USE_VERTEX")) {
            return VERTEX;
        }
        return routes.isEmpty() ? ANTHROPIC : CUSTOM;
    }

    /** Empty for a response of Claude's without a mark, which came from Anthropic or through a gateway. */
    static Optional<ClaudeProvider> marking(Json record) {
        String id = record.get("message").text("id");
        String model = record.get("message").text("model");
        if (id.startsWith("msg_bdrk_") || model.contains("anthropic.claude")) {
            return Optional.of(BEDROCK);
        }
        if (id.startsWith("msg_vrtx_") || model.matches("claude.*@.*")) {
            return Optional.of(VERTEX);
        }
        // Gateways that translate from OpenAI's protocol keep its ids.
        if (id.matches("(?:chatcmpl|gen)-.*") || (!model.isEmpty() && !model.startsWith("claude"))) {
            return Optional.of(CUSTOM);
        }
        return Optional.of(ANTHROPIC)
                .filter(_ ->
                        ANTHROPICS_REQUEST.matcher(record.text("requestId")).matches());
    }
}
