package rekal.capture.git;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import rekal.capture.CacheScope;
import rekal.capture.Environment;

/** Spares a long-lived process the runs of git that read the settings, until its configuration changes or the main branch moves. */
final class SettingsCache implements CacheScope.Cache {
    private static final int MAX_ENTRIES = 64;
    /** By root, git folder and variables. */
    private final Map<List<Object>, Entry> entries = new ConcurrentHashMap<>();

    /** By the same keys. Apart from the configuration, since either changes without the other. */
    private final Map<List<Object>, WithPolicy> withPolicies = new ConcurrentHashMap<>();

    private record Entry(Settings settings, FileStamps stamps) {}

    private record WithPolicy(Settings config, Settings settings, FileStamps stamps) {}

    Settings of(Repository repository) {
        Map<String, String> variables = new HashMap<>(repository.environment().variables());
        variables
                .keySet()
                .removeIf(name -> !name.startsWith("GIT_") && !name.equals("HOME") && !name.equals("XDG_CONFIG_HOME"));
        List<Object> key = List.of(repository.root(), repository.commonDir(), variables);
        if (withPolicies.size() > MAX_ENTRIES || entries.size() > MAX_ENTRIES) {
            entries.clear();
            withPolicies.clear();
        }
        Entry entry = entries.get(key);
        return withPolicy(
                repository,
                key,
                entry != null && entry.stamps().areCurrent() ? entry.settings() : read(repository, key));
    }

    private Settings withPolicy(Repository repository, List<Object> key, Settings config) {
        WithPolicy known = withPolicies.get(key);
        if (known != null && known.config().equals(config) && known.stamps().areCurrent()) {
            return known.settings();
        }
        FileStamps stamps = new FileStamps();
        PolicyReader reader = new PolicyReader(repository, config, stamps::add);
        Settings settings = config.under(reader.read());
        if (reader.wasComplete()) {
            withPolicies.put(key, new WithPolicy(config, settings, stamps));
        }
        return settings;
    }

    private Settings read(Repository repository, List<Object> key) {
        Environment environment = repository.environment().in(repository.root());
        FileStamps stamps = new FileStamps();
        Stream.of(
                        "~/.gitconfig",
                        environment.variable("XDG_CONFIG_HOME").orElse("~/.config") + "/git/config",
                        "/etc/gitconfig",
                        environment.variable("GIT_CONFIG_GLOBAL").orElse(""),
                        environment.variable("GIT_CONFIG_SYSTEM").orElse(""),
                        repository.commonDir().resolve("config").toString())
                .filter(file -> !file.isEmpty())
                .map(environment::resolve)
                .forEach(stamps::add);
        Set<String> unwatchable = new HashSet<>();
        Settings settings = Settings.read(repository.git(), (origin, name, value) -> {
            if (name.startsWith("includeif.onbranch") || name.equals("extensions.worktreeconfig")) {
                unwatchable.add(name);
            }
            if (origin.startsWith("file:")) {
                Path file = environment.resolve(origin.substring("file:".length()));
                stamps.add(file);
                if (name.startsWith("include") && name.endsWith(".path")) {
                    stamps.add(environment.in(file.resolveSibling("")).resolve(value));
                }
            }
        });
        if (unwatchable.isEmpty()) {
            entries.put(key, new Entry(settings, stamps));
        }
        return settings;
    }

    @Override
    public boolean isLight() {
        return true;
    }
}
