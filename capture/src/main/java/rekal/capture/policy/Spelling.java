package rekal.capture.policy;

import java.util.Locale;
import java.util.Optional;

/** How a setting's value may be written, in a policy and in git's config alike. */
public final class Spelling {
    private Spelling() {}

    /** Empty if it is none of git's words for true and false. */
    public static Optional<Boolean> flag(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> Optional.of(true);
            case "false", "no", "off", "0", "" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    /** One spelling for each meaning, so that another needs no new yes. Empty if the key cannot have that value. */
    public static Optional<String> normal(String key, String value) {
        String lower = value.toLowerCase(Locale.ROOT);
        return switch (key) {
            case Policy.SHARE ->
                lower.equals("notes") ? Optional.of(lower) : flag(lower).map(String::valueOf);
            case Policy.RECALL ->
                switch (lower) {
                    case "own", "true", "on" -> Optional.of("own");
                    case "off", "false", "no" -> Optional.of("off");
                    default -> Optional.of(lower).filter("team"::equals);
                };
            case Policy.KEEP -> Retention.of(lower).map(Retention::toString);
            default -> Optional.of(value);
        };
    }

    /** What a key may be set to, for a message. */
    public static String choices(String key) {
        return switch (key) {
            case Policy.SHARE -> "true, notes or false";
            case Policy.RECALL -> "own, team or off";
            default -> "a period such as 90d, 12w, 6mo or 1y, or to forever";
        };
    }
}
