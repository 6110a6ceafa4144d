package rekal.engine.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Settings;
import rekal.capture.policy.Policy;
import rekal.capture.policy.Spelling;

/**
 * A setting that a policy can make, and where its value came from.
 *
 * @param value null where there is no remote, and for a user's own pattern, which may spell out a secret
 * @param origin {@code default}, {@code global}, {@code policy}, {@code clone} or {@code command}
 * @param policyValue the accepted policy's, if this one differs and beats it
 */
public record SettingStatus(
        String key,
        @Nullable String value,
        String origin,
        @Nullable String policyValue) {
    public static final String REDACT = "rekal." + Policy.REDACT;

    /** One for each key, and then one for each pattern. */
    public static List<SettingStatus> all(Settings settings) {
        List<SettingStatus> all = new ArrayList<>();
        Policy.SINGLE.forEach(name -> all.add(of(settings, name)));
        for (Settings.Origin origin : Settings.Origin.values()) {
            settings.from(origin, REDACT).stream()
                    .filter(pattern -> !pattern.isEmpty())
                    .forEach(pattern -> all.add(new SettingStatus(
                            REDACT, origin == Settings.Origin.POLICY ? pattern : null, label(origin), null)));
        }
        return all;
    }

    private static SettingStatus of(Settings settings, String name) {
        String key = "rekal." + name;
        Optional<String> value = Optional.ofNullable(settings.values().get(key))
                .map(List::getLast)
                .filter(given -> !given.isEmpty())
                .or(() -> usual(settings, name));
        return new SettingStatus(
                key,
                value.map(PolicyTerms::shown).orElse(null),
                label(settings.origin(key)),
                settings.policy()
                        .accepted()
                        .value(name)
                        .filter(policy -> !value.flatMap(own -> Spelling.normal(name, own))
                                .equals(Optional.of(policy)))
                        .map(PolicyTerms::shown)
                        .orElse(null));
    }

    static Optional<String> usual(Settings settings, String name) {
        return switch (name) {
            case Policy.REMOTE -> settings.codeRemote();
            case Policy.SHARE -> Optional.of("false");
            case Policy.RECALL -> Optional.of("own");
            default -> Optional.of("forever");
        };
    }

    private static String label(Settings.Origin origin) {
        return origin.name().toLowerCase(Locale.ROOT);
    }
}
