package rekal.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.capture.policy.Policy;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.engine.policy.PolicyStatus;
import rekal.engine.policy.SettingStatus;

/** The rows of {@code status} about the team's policy, and about where each setting came from. */
record PolicyStatusText(PolicyStatus policy, List<SettingStatus> settings) {
    void addTo(TextTable table) {
        String file = Policy.FILE + (policy.branch() == null ? "" : " on " + policy.branch());
        switch (policy.state()) {
            case "waits" -> table.add("policy", file + " waits for your yes, which means:");
            case "refused" -> table.add("policy", file + " cannot be accepted");
            case "holds" ->
                table.add(
                        "policy",
                        policy.branch() == null
                                ? "the one that you accepted holds, though the main branch has no " + file + " now"
                                : file + " holds");
            default -> {}
        }
        policy.terms().forEach(term -> table.add("", "  " + term));
        Map<String, List<SettingStatus>> byOrigin = settings.stream()
                .collect(Collectors.groupingBy(SettingStatus::origin, LinkedHashMap::new, Collectors.toList()));
        byOrigin.forEach((origin, group) -> table.add("settings", source(origin) + ": " + listed(group)));
    }

    private static String listed(List<SettingStatus> group) {
        List<String> parts = group.stream()
                .filter(setting -> !setting.key().equals(SettingStatus.REDACT))
                .map(setting -> setting.key() + " " + requireNonNullElse(setting.value(), "none")
                        + (setting.policyValue() == null ? "" : " (the policy has " + setting.policyValue() + ")"))
                .collect(Collectors.toList());
        int patterns = group.size() - parts.size();
        if (patterns > 0) {
            parts.add(SettingStatus.REDACT + " " + Text.count(patterns, "pattern"));
        }
        return String.join(", ", parts);
    }

    private static String source(String origin) {
        return switch (origin) {
            case "global" -> "from your global config";
            case "policy" -> "from the policy";
            case "clone" -> "from this clone";
            case "command" -> "from git's variables";
            default -> "by default";
        };
    }
}
