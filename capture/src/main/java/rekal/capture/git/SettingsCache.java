package rekal.capture.git;

import java.io.IOException;
import java.nio.file.Files;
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

/** Spares a long-lived process a run of {@code git config} for as long as no file that git would read has changed. */
final class SettingsCache implements CacheScope.Cache {
    private static final int MAX_ENTRIES = 64;
    /** By root, git folder and variables. */
    private final Map<List<Object>, Entry> entries = new ConcurrentHashMap<>();

    private record Entry(Settings settings, Map<Path, String> stamps) {
        boolean isCurrent() {
            return stamps.entrySet().stream()
                    .allMatch(file -> stamp(file.getKey()).equals(file.getValue()));
        }
    }

    Settings of(Repository repository) {
        Map<String, String> variables = new HashMap<>(repository.environment().variables());
        variables
                .keySet()
                .removeIf(name -> !name.startsWith("GIT_") && !name.equals("HOME") && !name.equals("XDG_CONFIG_HOME"));
        List<Object> key = List.of(repository.root(), repository.commonDir(), variables);
        Entry entry = entries.get(key);
        if (entry != null && entry.isCurrent()) {
            return entry.settings();
        }
        if (entries.size() > MAX_ENTRIES) {
            entries.clear();
        }
        return read(repository, key);
    }

    private Settings read(Repository repository, List<Object> key) {
        Environment environment = repository.environment().in(repository.root());
        Map<Path, String> stamps = new HashMap<>();
        // Stamped before git reads them, so that a change in between shows next time.
        Stream.of(
                        "~/.gitconfig",
                        environment.variable("XDG_CONFIG_HOME").orElse("~/.config") + "/git/config",
                        "/etc/gitconfig",
                        environment.variable("GIT_CONFIG_GLOBAL").orElse(""),
                        environment.variable("GIT_CONFIG_SYSTEM").orElse(""),
                        repository.commonDir().resolve("config").toString())
                .filter(file -> !file.isEmpty())
                .map(environment::resolve)
                .forEach(file -> stamps.put(file, stamp(file)));
        Set<String> unwatchable = new HashSet<>();
        Settings settings = Settings.read(repository.git(), (origin, name, value) -> {
            if (name.startsWith("includeif.onbranch") || name.equals("extensions.worktreeconfig")) {
                unwatchable.add(name);
            }
            if (origin.startsWith("file:")) {
                Path file = environment.resolve(origin.substring("file:".length()));
                stamps.computeIfAbsent(file, SettingsCache::stamp);
                if (name.startsWith("include") && name.endsWith(".path")) {
                    stamps.computeIfAbsent(
                            environment.in(file.resolveSibling("")).resolve(value), SettingsCache::stamp);
                }
            }
        });
        if (unwatchable.isEmpty()) {
            entries.put(key, new Entry(settings, stamps));
        }
        return settings;
    }

    private static String stamp(Path file) {
        try {
            return Files.exists(file)
                    ? Files.readAttributes(file, "unix:size,ino,ctime").toString()
                    : "";
        } catch (IOException _) {
            return "";
        }
    }
}
