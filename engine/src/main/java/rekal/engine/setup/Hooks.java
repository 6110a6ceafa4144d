package rekal.engine.setup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Has git call rekal, and takes that out again.
 *
 * <p>Git LFS and others install {@code post-commit}, {@code post-merge}, {@code post-checkout} and {@code pre-push} only where there
 * is none, and disown one that was edited. So rekal keeps out of those, and uses {@code reference-transaction}, which git runs
 * whenever a ref moves.
 */
public final class Hooks {
    /** In a hooks folder that several repositories share: those of them that use rekal. */
    private static final String USERS = ".rekal-repositories";

    /** The section of git's settings that defines a hook without a file. git runs such hooks since 2.54, and ignores them before. */
    private static final String CONFIGURED = "hook.rekal";

    private final Repository repository;
    private final Store store;
    private final Path root;
    private final Path defaultFolder;
    private final Path folder;
    private final HookFile file;

    public Hooks(Repository repository) {
        this.repository = repository;
        store = Store.of(repository);
        root = repository.root();
        defaultFolder = repository.commonDir().resolve("hooks");
        folder = configuredFolder().orElse(defaultFolder);
        file = new HookFile(folder.resolve(HookFile.NAME));
    }

    /**
     * The folder that {@code core.hooksPath} names. An empty value names none. A value that only switches hooks off for the current
     * command is passed over, so that the hook goes where later commands look for it.
     */
    private Optional<Path> configuredFolder() {
        List<String> fields = List.of(new Git(repository.environment().in(root))
                .run("config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
                .output()
                .split("\0", -1));
        Optional<Path> configured = Optional.empty();
        for (int at = 0; at + 1 < fields.size(); at += 2) {
            String value = fields.get(at + 1);
            boolean offForOneCommand =
                    fields.get(at).equals("command") && (value.isEmpty() || value.equals("/dev/null"));
            if (offForOneCommand) {
                continue;
            }
            configured = value.isEmpty()
                    ? Optional.empty()
                    : Optional.of(root.resolve(value).normalize());
        }
        return configured;
    }

    public List<HookState> states() {
        boolean mayChange = mayChange();
        boolean hidden = file.isRekalsAlone() && new Excludes(repository).has(file.path());
        return Arrays.stream(Hook.values())
                .map(hook -> state(hook, mayChange, hidden))
                .toList();
    }

    private HookState state(Hook hook, boolean mayChange, boolean hidden) {
        boolean hasScript = Files.exists(store.hookScript());
        if (file.runsRekal()) {
            return new HookState(hook, hasScript, file.path(), null, hidden);
        }
        HookFile own = new HookFile(scripts().resolve(hook.fileName()));
        if (own.runsRekal() || (!scripts().equals(folder) && own.callsRekal())) {
            return new HookState(hook, hasScript, own.path(), null, false);
        }
        return mayChange
                ? new HookState(hook, false, file.path(), null, false)
                : new HookState(hook, false, own.path(), lineByHand(hook), false);
    }

    /** Where the user's own hooks are. husky runs those in the folder above its "_", whatever their mode. */
    private Path scripts() {
        return folder.endsWith("_") && Files.exists(folder.resolve("h")) ? requireNonNull(folder.getParent()) : folder;
    }

    /** Safe to commit: it does nothing in a clone where rekal was not set up. */
    private static String lineByHand(Hook hook) {
        return "rekal_hook=\"$(git rev-parse --git-common-dir)/rekal/hook\"; [ ! -f \"$rekal_hook\" ] || /bin/sh \"$rekal_hook\" "
                + hook.fileName() + " \"$@\" || true";
    }

    public List<HookState> install() {
        SetupLock.run(store, () -> {
            new HookScript(store).write(repository.environment());
            put();
        });
        return states();
    }

    /**
     * Moves out of the hooks that an earlier release took, and follows a hook manager that has pointed git at a new folder. With {@code
     * reinstall} it also puts back a hook that was deleted or overwritten.
     */
    public void repair(boolean reinstall) {
        SetupLock.run(store, () -> {
            boolean isNew = !folder.equals(defaultFolder)
                    && SafeFiles.read(store.hookFolders()).lines().noneMatch(folder.toString()::equals);
            boolean gone = (reinstall || isNew) && Files.isDirectory(folder) && !file.runsRekal() && mayChange();
            if (Files.exists(store.hookScript()) && (gone || new EarlierHooks(repository).areIn(usedFolders()))) {
                new HookScript(store).refresh(repository.environment());
                put();
            }
        });
    }

    private void put() {
        try {
            if (!file.runsRekal() && mayChange()) {
                addCall();
            }
            if (isShared(folder) && Files.isDirectory(folder) && isWritable()) {
                setLines(folder.resolve(USERS), repository.commonDir().toString(), true);
            }
            new EarlierHooks(repository).removeFrom(usedFolders());
        } catch (IOException cause) {
            throw RekalException.cannot("install the hooks", cause);
        }
        // A push to a URL, or of a branch that this clone does not fetch, moves no local ref. Only pre-push sees it.
        repository.git().run("config", "--local", CONFIGURED + ".command", lineByHand(Hook.PRE_PUSH) + "; :");
        repository.git().run("config", "--local", CONFIGURED + ".event", Hook.PRE_PUSH.fileName());
    }

    private void addCall() throws IOException {
        if (!folder.equals(defaultFolder)) {
            setLines(store.hookFolders(), folder.toString(), true);
        }
        Path real = Files.createDirectories(folder).toRealPath().resolve(HookFile.NAME);
        Excludes excludes = new Excludes(repository);
        if (!file.exists() && isInWorkTree(real) && !excludes.isIgnored(real)) {
            excludes.addNew(real);
        }
        file.add();
    }

    /** Takes rekal out of every hooks folder that it was put in. */
    public void remove() {
        SetupLock.run(store, () -> {
            SafeFiles.delete(store.hookScript());
            List<Path> folders = usedFolders().stream()
                    .filter(used -> !isNeededByOthers(used))
                    .toList();
            try {
                new EarlierHooks(repository).removeFrom(folders);
                for (Path used : folders) {
                    new HookFile(used.resolve(HookFile.NAME)).restore(repository.environment());
                    SafeFiles.delete(used.resolve(USERS));
                }
            } catch (IOException cause) {
                throw RekalException.cannot("restore the hooks", cause);
            }
            repository.git().run("config", "--local", "--remove-section", CONFIGURED);
            new Excludes(repository).removeAll();
            SafeFiles.delete(store.hookFolders());
        });
    }

    /** The list in a copied store also names the original's folders, which are not this repository's to change. */
    private List<Path> usedFolders() {
        Stream<Path> listed = SafeFiles.read(store.hookFolders())
                .lines()
                .map(Path::of)
                .filter(used -> !isShared(used)
                        || Files.exists(used.resolve(USERS))
                        || repository.workTrees().stream().anyMatch(used::startsWith));
        return Stream.concat(Stream.of(folder, scripts(), defaultFolder), listed)
                .distinct()
                .filter(Files::isDirectory)
                .toList();
    }

    private boolean isNeededByOthers(Path used) {
        return Files.exists(used.resolve(USERS))
                && setLines(used.resolve(USERS), repository.commonDir().toString(), false).stream()
                        .anyMatch(other -> Files.exists(Store.in(Path.of(other)).hookScript()));
    }

    private static Set<String> setLines(Path file, String line, boolean present) {
        Set<String> lines = new LinkedHashSet<>(SafeFiles.read(file).lines().toList());
        if (present ? lines.add(line) : lines.remove(line)) {
            SafeFiles.replace(file, lines.stream().map(kept -> kept + "\n").collect(Collectors.joining()));
        }
        return lines;
    }

    private boolean isInWorkTree(Path path) {
        return path.startsWith(root) && !path.startsWith(repository.commonDir());
    }

    private boolean mayChange() {
        return isWritable() && file.canTakeCall() && !file.isTracked(repository.environment());
    }

    private boolean isShared(Path hooks) {
        return !hooks.startsWith(root) && !hooks.startsWith(repository.commonDir());
    }

    private boolean isWritable() {
        Path existing = folder;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        return Files.isDirectory(existing) && Files.isWritable(existing);
    }
}
