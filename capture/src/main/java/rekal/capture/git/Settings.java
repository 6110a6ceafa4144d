package rekal.capture.git;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyState;
import rekal.capture.policy.Retention;
import rekal.capture.policy.Spelling;

/**
 * The git configuration that rekal reads, with what holds of the team's policy, at one moment.
 *
 * @param origins for each key, where each of its values came from
 */
public record Settings(Map<String, List<String>> values, Map<String, List<Origin>> origins, PolicyState policy) {
    public static final Settings DEFAULTS = new Settings(Map.of(), Map.of(), PolicyState.NONE);

    /** Stands for a key with no {@code =}, which git takes as true. */
    private static final String BARE = "true";

    /** Where a value came from. A later one beats an earlier one. */
    public enum Origin {
        DEFAULT,
        GLOBAL,
        POLICY,
        CLONE,
        /** {@code git -c}, or git's variables. */
        COMMAND;

        private static Origin ofScope(String scope) {
            return switch (scope) {
                case "local", "worktree" -> CLONE;
                case "command" -> COMMAND;
                default -> GLOBAL;
            };
        }
    }

    /** Without any policy. */
    public static Settings read(Git git) {
        return read(git, (_, _, _) -> {});
    }

    /** Hears of every entry of git's configuration. */
    interface Listener {
        void entry(String origin, String key, String value);
    }

    static Settings read(Git git, Listener listener) {
        Git.Result result = git.run("config", "-z", "--list", "--show-scope", "--show-origin");
        if (!result.succeeded()) {
            throw new RekalException("cannot read git's configuration: " + result.complaint());
        }
        Map<String, List<String>> values = new HashMap<>();
        Map<String, List<Origin>> origins = new HashMap<>();
        for (Iterator<String> fields = result.fields().iterator(); fields.hasNext(); ) {
            Origin scope = Origin.ofScope(fields.next());
            String origin = fields.next();
            String[] pair = fields.next().split("\n", 2);
            String value = pair.length > 1 ? pair[1] : BARE;
            listener.entry(origin, pair[0], value);
            if (pair[0].startsWith("rekal.") || pair[0].equals("user.email") || pair[0].startsWith("remote.")) {
                values.computeIfAbsent(pair[0], _ -> new ArrayList<>()).add(value);
                origins.computeIfAbsent(pair[0], _ -> new ArrayList<>()).add(scope);
            }
        }
        return new Settings(values, origins, PolicyState.NONE);
    }

    /** With a policy's values after the global ones, and before the clone's own. */
    Settings under(PolicyState state) {
        Settings merged = new Settings(new HashMap<>(values), new HashMap<>(origins), state);
        Policy inForce = state.inForce();
        inForce.values().forEach(merged::insert);
        inForce.redactions().forEach(pattern -> merged.insert(Policy.REDACT, pattern));
        return merged;
    }

    private void insert(String name, String value) {
        String key = "rekal." + name;
        List<String> all = new ArrayList<>(values.getOrDefault(key, List.of()));
        List<Origin> from = new ArrayList<>(origins.getOrDefault(key, List.of()));
        int place = (int) from.stream()
                .filter(origin -> origin.compareTo(Origin.POLICY) <= 0)
                .count();
        all.add(place, value);
        from.add(place, Origin.POLICY);
        values.put(key, all);
        origins.put(key, from);
    }

    /** The values of a key that came from one place. */
    public List<String> from(Origin origin, String key) {
        List<String> all = values.getOrDefault(key, List.of());
        List<Origin> from = origins.getOrDefault(key, List.of());
        return IntStream.range(0, all.size())
                .filter(index -> from.get(index) == origin)
                .mapToObj(all::get)
                .toList();
    }

    /** Where the value that counts came from. */
    public Origin origin(String key) {
        return origins.getOrDefault(key, List.of(Origin.DEFAULT)).getLast();
    }

    public boolean enabled() {
        return flag("rekal.enabled");
    }

    public boolean background() {
        return flag("rekal.background");
    }

    /** How long a command that reads waits for captures that are under way. */
    public Duration patience() {
        return seconds("rekal.wait", 2);
    }

    /** Whether {@code rekal.notes} is {@code auto}. That alone is no consent, since a clone can bring settings along. */
    public boolean notes() {
        String value = last("rekal.notes").orElse("off");
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "auto" -> true;
            case "off", "false", "no" -> false;
            default ->
                throw new RekalException("rekal.notes is '" + value + "'. Set it to auto or off with 'git config'.");
        };
    }

    /** How many tokens a day's notes may take. */
    public long notesBudget() {
        String tokens = last("rekal.notesbudget").orElse("300000");
        if (!tokens.matches("\\d{1,12}")) {
            throw new RekalException(
                    "rekal.notesBudget is '" + tokens + "'. Set it to a whole number of tokens with 'git config'.");
        }
        return Long.parseLong(tokens);
    }

    /** Changes with any setting whose key starts so. */
    public long fingerprint(String prefix) {
        return new TreeMap<>(values)
                .subMap(prefix, prefix + Character.MAX_VALUE)
                .toString()
                .hashCode();
    }

    public boolean hasWriter() {
        return last("rekal.writer").isPresent();
    }

    /** How long one call of a writer may take. */
    public Duration writerLimit() {
        return seconds("rekal.writerTimeout", 300);
    }

    private Duration seconds(String key, int usual) {
        String seconds = last(key.toLowerCase(Locale.ROOT)).orElse(String.valueOf(usual));
        if (!seconds.matches("\\d{1,6}")) {
            throw new RekalException(
                    key + " is '" + seconds + "'. Set it to a whole number of seconds with 'git config'.");
        }
        return Duration.ofSeconds(Long.parseLong(seconds));
    }

    /** Whether the worker shares after each push, and syncs after each pull. */
    public boolean share() {
        return !choice(Policy.SHARE, "false").equals("false");
    }

    /** Whether {@code rekal.share} keeps the talk at home, however a push is started. A mistyped value does. */
    public boolean sharesOnlyNotes() {
        return last("rekal.share")
                .filter(value ->
                        Spelling.normal(Policy.SHARE, value).orElse("notes").equals("notes"))
                .isPresent();
    }

    /** How long talk is kept. */
    public Retention keep() {
        return last("rekal.keep").map(Retention::parse).orElse(Retention.FOREVER);
    }

    /** Whether the conversations are also kept in the user's data folder. */
    public boolean copy() {
        return flag("rekal.copy");
    }

    /** Whose sessions an agent's hook draws on. */
    public enum Recall {
        OWN,
        TEAM,
        OFF
    }

    /** Whether the user has set {@code rekal.recall}, even to its default. */
    public boolean hasChosenRecall() {
        return last("rekal.recall").isPresent();
    }

    public Recall recall() {
        return Recall.valueOf(choice(Policy.RECALL, "own").toUpperCase(Locale.ROOT));
    }

    /** The value of a key that a policy can set too, in its normal spelling. */
    private String choice(String name, String usual) {
        String key = "rekal." + name;
        String value = last(key).orElse(usual);
        return Spelling.normal(name, value).orElseThrow(() -> wrong(key, value, Spelling.choices(name)));
    }

    public Optional<String> remote() {
        return last("rekal.remote");
    }

    public Optional<String> pushDefault() {
        return last("remote.pushdefault");
    }

    /** The name of the remote that the code is pushed to. */
    public Optional<String> codeRemote() {
        Map<String, String> remotes = remotes();
        return Stream.concat(pushDefault().stream(), Stream.of("origin"))
                .filter(remotes::containsKey)
                .findFirst()
                .or(() -> remotes.size() == 1 ? remotes.keySet().stream().findFirst() : Optional.empty());
    }

    /** Each remote's address, by its name. */
    public Map<String, String> remotes() {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().matches("remote\\..+\\.url"))
                .collect(Collectors.toMap(
                        entry -> entry.getKey()
                                .substring("remote.".length(), entry.getKey().length() - ".url".length()),
                        entry -> entry.getValue().getFirst()));
    }

    public Optional<String> model() {
        return last("rekal.model");
    }

    public Optional<String> email() {
        return last("user.email");
    }

    public List<String> paths() {
        return all("rekal.paths");
    }

    public List<String> reportExcluded() {
        return all("rekal.report.exclude");
    }

    public List<String> reportCritical() {
        return all("rekal.report.critical");
    }

    public List<String> redactions() {
        return all("rekal.redact");
    }

    private List<String> all(String key) {
        return values.getOrDefault(key, List.of()).stream()
                .filter(value -> !value.isEmpty())
                .toList();
    }

    private Optional<String> last(String key) {
        return Optional.ofNullable(values.get(key)).map(List::getLast).filter(value -> !value.isEmpty());
    }

    private boolean flag(String key) {
        String value = values.getOrDefault(key, List.of(BARE)).getLast();
        return Spelling.flag(value).orElseThrow(() -> wrong(key, value, "true or false"));
    }

    private static RekalException wrong(String key, String value, String choices) {
        return new RekalException(key + " is '" + value + "'. Set it to " + choices + " with 'git config'.");
    }
}
