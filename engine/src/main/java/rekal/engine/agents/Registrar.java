package rekal.engine.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Places;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.setup.Excludes;

/**
 * Puts rekal into agents' settings and takes it out again. Private entries go into every worktree; shared ones reach the
 * others through git. The store's {@code agents} file has a line for each registration.
 */
@API(status = INTERNAL)
public final class Registrar {
    private static final String SHARED = " shared";

    private final Repository repository;
    private final Path list;

    public Registrar(Repository repository) {
        this.repository = repository;
        list = Store.of(repository).registeredAgents();
    }

    public List<String> registered() {
        return lines().stream().map(line -> line.replace(SHARED, "")).toList();
    }

    /** Those that have a folder on this machine and are not registered. */
    public List<String> toOffer() {
        List<String> told = registered();
        return Agents.ALL.stream()
                .filter(agent ->
                        agent.folders(repository.environment()).stream().anyMatch(Files::isDirectory))
                .map(Agent::source)
                .filter(source -> Agents.withSettings().contains(source) && !told.contains(source))
                .toList();
    }

    private List<String> lines() {
        return SafeFiles.read(list).lines().toList();
    }

    public Registration add(String agent, boolean shared) {
        Path root = repository.workTree();
        if (root == null) {
            throw new RekalException("there is no work tree here to set " + agent + " up in.");
        }
        if (shared && lines().contains(agent)) {
            workTrees().forEach(tree -> remove(agent, tree, false, new ArrayList<>()));
        }
        boolean nowShared = shared || lines().contains(agent + SHARED);
        SafeFiles.replace(
                list,
                Stream.concat(
                                lines().stream()
                                        .filter(line ->
                                                !line.replace(SHARED, "").equals(agent)),
                                Stream.of(agent + (nowShared ? SHARED : "")))
                        .collect(Collectors.joining("\n", "", "\n")));
        Registration done = add(agent, root, nowShared, shared);
        refresh();
        return done;
    }

    /** Gives every worktree the private entries. */
    public void refresh() {
        lines().stream()
                .filter(line -> !line.endsWith(SHARED))
                .forEach(agent -> workTrees().forEach(tree -> add(agent, tree, false, false)));
    }

    private Registration add(String agent, Path root, boolean shared, boolean mayChangeTracked) {
        AgentSettings settings = settings(root, shared);
        Map<String, SettingsEntry> alternatives = shared ? Map.of() : alternatives(agent, settings, root);
        Set<String> files = new LinkedHashSet<>();
        Set<String> notes = new LinkedHashSet<>();
        for (SettingsEntry wanted : entries(agent, settings)) {
            boolean barred = !mayChangeTracked && isTracked(root, wanted.file());
            SettingsEntry entry = barred ? alternatives.getOrDefault(wanted.file(), wanted) : wanted;
            try {
                Path file = root.resolve(entry.file());
                String text = read(file);
                if (barred && entry.equals(wanted) && entry.removeFrom(text).equals(text)) {
                    notes.add(entry.file() + " is tracked, and was left as it is. --shared changes it.");
                    continue;
                }
                // A file that is shared already stays so.
                if ((!barred || !entry.equals(wanted)) && (shared || !isShared(entry))) {
                    write(root, file, text, entry.addTo(text));
                    Excludes excludes = new Excludes(repository.in(root));
                    if (shared) {
                        excludes.remove(file);
                    } else {
                        excludes.add(file);
                    }
                }
                files.add(entry.file());
            } catch (IOException cause) {
                notes.add(entry.file() + " was left as it is: " + RekalException.reason(cause) + ".");
            }
        }
        return new Registration(agent, List.copyOf(files), List.copyOf(notes));
    }

    private boolean isShared(SettingsEntry entry) {
        return lines().stream()
                .filter(line -> line.endsWith(SHARED))
                .flatMap(line -> entries(line.replace(SHARED, ""), AgentSettings.SHARED).stream())
                .anyMatch(other -> other.file().equals(entry.file()));
    }

    /** Takes out all that was added. Returns what could not be, each with the reason. */
    public List<String> removeAll() {
        List<String> notes = new ArrayList<>();
        for (String line : lines()) {
            boolean shared = line.endsWith(SHARED);
            (shared ? Stream.ofNullable(repository.workTree()) : workTrees().stream())
                    .forEach(tree -> remove(line.replace(SHARED, ""), tree, shared, notes));
        }
        SafeFiles.delete(list);
        return notes;
    }

    private void remove(String agent, Path root, boolean shared, List<String> notes) {
        AgentSettings settings = settings(root, shared);
        List<SettingsEntry> entries = new ArrayList<>(entries(agent, settings).stream()
                .filter(entry -> shared || !isTracked(root, entry.file()))
                .toList());
        if (!shared) {
            // Also those of worktrees that are gone.
            Stream.concat(Stream.of(root), Places.workTreesSeen(Store.of(repository)).stream())
                    .distinct()
                    .forEach(tree ->
                            entries.addAll(alternatives(agent, settings, tree).values()));
        }
        for (SettingsEntry entry : entries.reversed()) {
            try {
                String text = read(root.resolve(entry.file()));
                write(root, root.resolve(entry.file()), text, entry.removeFrom(text));
            } catch (IOException cause) {
                notes.add("take rekal out of " + root.resolve(entry.file()) + " by hand: "
                        + RekalException.reason(cause) + ".");
            }
        }
    }

    /** An agent started from a desktop may have neither the user's PATH nor the project for its folder. */
    private AgentSettings settings(Path root, boolean shared) {
        String launcher = repository.environment().launcher().orElse("rekal");
        return shared
                ? AgentSettings.SHARED
                : new AgentSettings(List.of(launcher, "mcp", "--repo", root.toString()), false);
    }

    /** None for a name that this build does not know. */
    private static List<SettingsEntry> entries(String agent, AgentSettings settings) {
        return Agents.named(agent).map(known -> known.settings(settings)).orElse(List.of());
    }

    private Map<String, SettingsEntry> alternatives(String agent, AgentSettings settings, Path root) {
        return Agents.named(agent)
                .map(known -> known.privateAlternatives(settings, repository.environment(), root))
                .orElse(Map.of());
    }

    private List<Path> workTrees() {
        return repository.workTrees().stream().filter(Files::isDirectory).toList();
    }

    /** By where it really is: a settings file or folder may be a link into the tracked files, or into someone's dotfiles. */
    private boolean isTracked(Path root, String name) {
        try {
            Path file = root.resolve(name);
            Path real = Files.exists(file) ? file.toRealPath() : file;
            return Stream.of(file, real).distinct().anyMatch(path -> {
                Path folder = path.startsWith(root) ? root : requireNonNull(path.getParent());
                return new Git(repository.environment().in(folder))
                        .run(
                                "ls-files",
                                "--error-unmatch",
                                "--",
                                folder.relativize(path).toString())
                        .succeeded();
            });
        } catch (IOException _) {
            return true;
        }
    }

    /** Strictly, so that a file in another encoding is refused and not spoilt. */
    private static String read(Path file) throws IOException {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (CharacterCodingException cause) {
            throw new IOException("it is not UTF-8", cause);
        }
    }

    private static void write(Path root, Path file, String before, String text) throws IOException {
        if (text.equals(before)) {
            return;
        }
        if (!text.isEmpty() || Files.isSymbolicLink(file)) {
            boolean exists = Files.exists(file);
            Files.createDirectories(file.getParent());
            SafeFiles.replace(
                    exists ? file.toRealPath() : file,
                    (text.isEmpty() && file.toString().endsWith(".json") ? "{}\n" : text).getBytes(UTF_8),
                    exists ? Files.getPosixFilePermissions(file) : null);
            return;
        }
        Files.delete(file);
        for (Path folder = file.getParent();
                folder != null
                        && folder.startsWith(root)
                        && !folder.equals(root)
                        && !Files.isSymbolicLink(folder)
                        && SafeFiles.list(folder).isEmpty();
                folder = folder.getParent()) {
            Files.delete(folder);
        }
    }
}
