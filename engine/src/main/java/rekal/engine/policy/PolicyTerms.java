package rekal.engine.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rekal.capture.git.Settings;
import rekal.capture.policy.PatternCheck;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyState;
import rekal.capture.policy.Quoted;
import rekal.capture.policy.Spelling;
import rekal.capture.text.Urls;

/** Says in plain words what a yes to the main branch's policy means. */
public record PolicyTerms(Settings settings) {
    /** A sentence for each thing that the policy asks, or no longer asks. */
    public List<String> sentences() {
        PolicyState state = settings.policy();
        List<String> sentences = new ArrayList<>();
        for (String key : Policy.SINGLE) {
            Optional<String> asked = state.asked().value(key);
            Optional<String> before = state.accepted().value(key);
            Optional<String> own =
                    own(key).map(value -> Spelling.normal(key, value).orElse(value));
            if (asked.isPresent() && own.isPresent() && !own.equals(asked)) {
                sentences.add("It sets " + key + " to " + shown(asked.get()) + ", but this clone's own rekal." + key
                        + " beats that, and stays " + Quoted.of(shown(own.get())) + ".");
            } else if (asked.isPresent()) {
                sentences.add(meaning(key, asked.get()) + change(key, asked.get()));
            } else if (before.isPresent()) {
                sentences.add(dropped(key, before.get()));
            }
        }
        state.asked().redactions().forEach(pattern -> sentences.add(redaction(pattern)));
        state.accepted().redactions().stream()
                .filter(pattern -> !state.asked().redactions().contains(pattern))
                .forEach(pattern ->
                        sentences.add("Text that matches " + Quoted.of(pattern) + " is no longer redacted."));
        return sentences;
    }

    private String meaning(String key, String value) {
        return switch (key) {
            case Policy.REMOTE ->
                "What you share goes to " + place(value) + ", where all who can read that repository can read it.";
            case Policy.SHARE ->
                switch (value) {
                    case "true" ->
                        "After each 'git push', the conversations behind your pushed commits, also earlier ones, go to "
                                + destination() + " without a question. Each pull brings your teammates'.";
                    case "notes" ->
                        "After each 'git push', the notes on your pushed commits and the statements that they cite go to "
                                + destination() + " without a question, and no other talk. Each pull brings your"
                                + " teammates'.";
                    default ->
                        "Nothing is shared until you run 'rekal push', which sends the talk behind your pushed commits.";
                };
            case Policy.RECALL ->
                switch (value) {
                    case "team" -> "Your agent's hooks may put words from your teammates' sessions into its context.";
                    case "own" -> "Your agent's hooks draw only on your own sessions.";
                    default -> "Your agent's hooks recall nothing.";
                };
            default ->
                value.equals("forever")
                        ? "Conversations are kept forever."
                        : "Talk that is older than " + value + " is erased for good, also what you have now, once you"
                                + " have agreed to that period or a shorter one with 'rekal forget --expired'. If you"
                                + " have already, it needs no further yes. Its notes stay.";
        };
    }

    private String change(String key, String asked) {
        PolicyState state = settings.policy();
        Optional<String> before = state.accepted().value(key);
        if (state.acceptance() == null || before.equals(Optional.of(asked))) {
            return "";
        }
        return before.map(value -> " (Changed from " + shown(value) + ".)").orElse(" (New.)");
    }

    private String dropped(String key, String before) {
        String dropped = "It no longer sets " + key + " to " + shown(before) + ", so ";
        if (key.equals(Policy.REMOTE)) {
            return dropped + "what you share goes to " + destination() + ".";
        }
        Optional<String> own = own(key);
        Optional<String> set = own.or(() -> last(settings.from(Settings.Origin.GLOBAL, "rekal." + key)))
                .filter(value -> !value.isEmpty());
        if (set.isEmpty()) {
            return dropped + "the default counts. "
                    + meaning(key, SettingStatus.usual(settings, key).orElseThrow());
        }
        return dropped + (own.isPresent() ? "this clone's own" : "your global") + " rekal." + key + " counts. "
                + Spelling.normal(key, set.get().strip())
                        .map(value -> meaning(key, value))
                        .orElse("That is " + Quoted.of(set.get()) + ". Set it to " + Spelling.choices(key) + ".");
    }

    private Optional<String> own(String key) {
        return last(settings.from(Settings.Origin.COMMAND, "rekal." + key))
                .or(() -> last(settings.from(Settings.Origin.CLONE, "rekal." + key)));
    }

    private static Optional<String> last(List<String> values) {
        return values.reversed().stream().findFirst();
    }

    /** Where packs go once the policy holds. */
    private String destination() {
        return own(Policy.REMOTE)
                .or(() -> settings.policy().asked().value(Policy.REMOTE))
                .or(() -> last(settings.from(Settings.Origin.GLOBAL, "rekal.remote")))
                .filter(remote -> !remote.isEmpty())
                .or(settings::codeRemote)
                .map(this::place)
                .orElse("the code's remote");
    }

    private String place(String remote) {
        String address = settings.remotes().get(remote);
        return shown(remote) + (address == null ? "" : " (" + shown(address) + ")");
    }

    static String shown(String value) {
        return Quoted.plain(Urls.withoutUser(value));
    }

    private String redaction(String pattern) {
        Optional<String> fault = PatternCheck.fault(pattern);
        if (fault.isPresent()) {
            return "The pattern " + Quoted.of(pattern) + " " + fault.get() + ", so it redacts nothing.";
        }
        String redacted = "Text that matches " + Quoted.of(pattern) + " is redacted.";
        String reason = settings.policy().waitingPatterns().get(pattern);
        return reason == null
                ? redacted + " That holds already."
                : redacted + " Take care: that pattern " + reason + ", and redacted text is never stored.";
    }
}
