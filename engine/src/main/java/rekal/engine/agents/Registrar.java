package rekal.engine.agents;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Places;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.setup.Excludes;
import rekal.engine.setup.SetupLock;

/**
 * Puts rekal into agents' settings and takes it out again. Private entries go into every worktree; shared ones reach the
 * others through git. The store's {@code agents} file has a line for each registration.
 */
public final class Registrar {
    private static final String SHARED = " shared";

    private final Repository repository;
    private final Store store;
    private final Path list;

    public Registrar(Repository repository) {
        this.repository = repository;
        store = Store.of(repository);
        list = store.registeredAgents();
    }

    /** Those that are set up in this repository, or for all of the user's. */
    public List<String> registered() {
        return Stream.concat(lines().stream().map(line -> line.replace(SHARED, "")), globalAgents().stream())
                .distinct()
                .toList();
    }

    private List<String> globalAgents() {
        return new GlobalRegistrar(repository.environment()).registered();
    }

    /** Whether some agent's hooks in the caller's work tree call rekal. They may have come with the clone, and be in no registration. */
    public boolean hasHooks() {
        List<SettingsEntry> entries = Agents.withSettings().stream()
                .flatMap(agent -> Stream.of(AgentSettings.PRIVATE, AgentSettings.SHARED)
                        .flatMap(settings -> entries(agent, settings).stream()))
                .toList();
        return SettingsFiles.hooksHave(repository.root(), entries, AgentSettings.HOOK_ARGUMENTS)
                || !globalAgents().isEmpty();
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
        return SetupLock.call(store, () -> register(agent, shared));
    }

    private Registration register(String agent, boolean shared) {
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
        addEverywhere();
        return shared ? done : withWhatGitSees(done, root);
    }

    /** Adds a note for each file that git does not ignore. git is asked, since a project's own rules outrank {@code info/exclude}. */
    private Registration withWhatGitSees(Registration done, Path root) {
        List<String> notes = new ArrayList<>(done.notes());
        for (String name : done.files()) {
            Path file = root.resolve(name);
            if (file.startsWith(root) && !Path.of(name).isAbsolute() && !new Excludes(repository).isIgnored(file)) {
                notes.add("git sees " + name
                        + ", so 'git add -A' stages it. rekal's part names no path of this machine.");
            }
        }
        return new Registration(done.agent(), done.files(), List.copyOf(notes));
    }

    /** Gives every worktree the private entries. */
    public void refresh() {
        SetupLock.run(store, this::addEverywhere);
    }

    private void addEverywhere() {
        privateAgents().forEach(agent -> workTrees().forEach(tree -> add(agent, tree, false, false)));
        showWhatIsNotRekals();
    }

    private List<String> privateAgents() {
        return lines().stream().filter(line -> !line.endsWith(SHARED)).toList();
    }

    /** Brings the private entries that are there up to this release, and adds none. Lets git see the files that have become the user's. */
    public void repair() {
        SetupLock.run(store, () -> {
            for (String agent : privateAgents()) {
                workTrees().forEach(tree -> update(agent, tree));
            }
            showWhatIsNotRekals();
        });
    }

    private void update(String agent, Path root) {
        for (SettingsEntry entry : privateEntries(agent, root)) {
            try {
                Path file = root.resolve(entry.file());
                String text = SettingsFiles.read(file);
                String updated = entry.removeFrom(text).equals(text) ? text : entry.addTo(text);
                if (!updated.equals(text) && !isShared(entry) && !isTracked(root, entry.file())) {
                    SettingsFiles.write(root, file, text, updated);
                }
            } catch (IOException _) {
                // The file stays as it is, and 'init --agent' says why.
            }
        }
    }

    private List<SettingsEntry> privateEntries(String agent, Path root) {
        return Stream.concat(
                        entries(agent, AgentSettings.PRIVATE).stream(), alternatives(agent, root).values().stream())
                .toList();
    }

    private void showWhatIsNotRekals() {
        new Excludes(repository)
                .keepOnly((root, file) ->
                        withoutRekal(root, file).filter(String::isEmpty).isPresent());
    }

    /** A file's text without the private entries. Empty if it cannot be read as the agent would. */
    private Optional<String> withoutRekal(Path root, Path file) {
        try {
            String text = SettingsFiles.read(file);
            for (String agent : privateAgents()) {
                for (SettingsEntry entry :
                        everWritten(agent, AgentSettings.PRIVATE).reversed()) {
                    text = root.resolve(entry.file()).equals(file) ? entry.removeFrom(text) : text;
                }
            }
            return Optional.of(text);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Whether an entry of rekal's in the caller's work tree has this argument. One that the user wrote does not count. */
    boolean wrote(String argument) {
        Path root = repository.root();
        String quoted = JsonText.write(argument);
        return privateAgents().stream()
                .flatMap(agent -> entries(agent, AgentSettings.PRIVATE).stream())
                .map(entry -> root.resolve(entry.file()))
                .anyMatch(file -> SafeFiles.read(file).contains(quoted)
                        && withoutRekal(root, file)
                                .filter(rest -> !rest.contains(quoted))
                                .isPresent());
    }

    private Registration add(String agent, Path root, boolean shared, boolean mayChangeTracked) {
        AgentSettings settings = settings(shared);
        Map<String, SettingsEntry> alternatives = shared ? Map.of() : alternatives(agent, root);
        Set<String> files = new LinkedHashSet<>();
        Set<String> notes = new LinkedHashSet<>();
        for (SettingsEntry wanted : entries(agent, settings)) {
            boolean barred = !mayChangeTracked && isTracked(root, wanted.file());
            SettingsEntry entry = barred ? alternatives.getOrDefault(wanted.file(), wanted) : wanted;
            try {
                Path file = root.resolve(entry.file());
                String text = SettingsFiles.read(file);
                if (barred && entry.equals(wanted) && entry.removeFrom(text).equals(text)) {
                    notes.add(entry.file() + " is tracked, and was left as it is. --shared changes it.");
                    continue;
                }
                // A file that is shared already stays so.
                if ((!barred || !entry.equals(wanted)) && (shared || !isShared(entry))) {
                    Excludes excludes = new Excludes(repository.in(root));
                    String added = entry.addTo(text);
                    if (shared) {
                        excludes.remove(file);
                    } else if (!added.isEmpty() && !Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                        excludes.addNew(file);
                    }
                    SettingsFiles.write(root, file, text, added);
                }
                files.add(entry.file());
            } catch (IOException cause) {
                notes.add(entry.file() + " was left as it is: " + RekalException.reason(cause) + ".");
            }
        }
        retired(agent).forEach(entry -> retire(entry, root, mayChangeTracked).ifPresent(notes::add));
        return new Registration(agent, List.copyOf(files), List.copyOf(notes));
    }

    /** Returns a note if the entry has to stay. */
    private Optional<String> retire(SettingsEntry entry, Path root, boolean mayChangeTracked) {
        try {
            Path file = root.resolve(entry.file());
            String text = SettingsFiles.read(file);
            String rest = entry.removeFrom(text);
            if (rest.equals(text)) {
                return Optional.of(entry.file() + " has your changes, and was left as it is. rekal no longer needs it.")
                        .filter(_ -> entry instanceof SettingsEntry.OwnFile && !text.isEmpty());
            }
            if (!mayChangeTracked && isTracked(root, entry.file())) {
                return Optional.of(entry.file() + " is tracked, and was left as it is. --shared changes it.");
            }
            SettingsFiles.write(root, file, text, rest);
            return Optional.empty();
        } catch (IOException cause) {
            return Optional.of(entry.file() + " was left as it is: " + RekalException.reason(cause) + ".");
        }
    }

    private boolean isShared(SettingsEntry entry) {
        return lines().stream()
                .filter(line -> line.endsWith(SHARED))
                .flatMap(line -> entries(line.replace(SHARED, ""), AgentSettings.SHARED).stream())
                .anyMatch(other -> other.file().equals(entry.file()));
    }

    /** Takes out all that was added. Returns what could not be, each with the reason. */
    public List<String> removeAll() {
        return SetupLock.call(store, this::unregister);
    }

    private List<String> unregister() {
        List<String> notes = new ArrayList<>();
        for (String line : lines()) {
            boolean shared = line.endsWith(SHARED);
            (shared ? Stream.ofNullable(repository.workTree()) : workTrees().stream())
                    .forEach(tree -> remove(line.replace(SHARED, ""), tree, shared, notes));
        }
        SafeFiles.delete(list);
        showWhatIsNotRekals();
        return notes;
    }

    private void remove(String agent, Path root, boolean shared, List<String> notes) {
        List<SettingsEntry> entries = new ArrayList<>(everWritten(agent, settings(shared)).stream()
                .filter(entry -> shared || !isTracked(root, entry.file()))
                .toList());
        if (!shared) {
            // Entries outside the work tree go too, also those made for worktrees that are gone. A former worktree that
            // still exists is left alone, since this repository may be a copy of it.
            Stream<Path> gone = Places.workTreesSeen(store).stream().filter(Files::notExists);
            Stream.concat(Stream.of(root), gone)
                    .forEach(tree -> entries.addAll(alternatives(agent, tree).values()));
        }
        for (SettingsEntry entry : entries.reversed()) {
            try {
                String text = SettingsFiles.read(root.resolve(entry.file()));
                SettingsFiles.write(root, root.resolve(entry.file()), text, entry.removeFrom(text));
            } catch (IOException cause) {
                notes.add("take rekal out of " + root.resolve(entry.file()) + " by hand: "
                        + RekalException.reason(cause) + ".");
            }
        }
    }

    private static AgentSettings settings(boolean shared) {
        return shared ? AgentSettings.SHARED : AgentSettings.PRIVATE;
    }

    /** None for a name that this build does not know. */
    private static List<SettingsEntry> entries(String agent, AgentSettings settings) {
        return Agents.named(agent).map(known -> known.settings(settings)).orElse(List.of());
    }

    private static List<SettingsEntry> retired(String agent) {
        return Agents.named(agent).map(Agent::retiredSettings).orElse(List.of());
    }

    private static List<SettingsEntry> everWritten(String agent, AgentSettings settings) {
        return Stream.concat(entries(agent, settings).stream(), retired(agent).stream())
                .toList();
    }

    private Map<String, SettingsEntry> alternatives(String agent, Path root) {
        return Agents.named(agent)
                .map(known -> known.privateAlternatives(AgentSettings.PRIVATE, repository.environment(), root))
                .orElse(Map.of());
    }

    private List<Path> workTrees() {
        return repository.workTrees().stream().filter(Files::isDirectory).toList();
    }

    /** Follows links, since a settings file or folder may lead into the tracked files, or into someone's dotfiles. */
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
}
