package rekal.engine.copy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Ulid;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;

/**
 * All of a user's copies.
 *
 * <p>A new one is made below {@code XDG_DATA_HOME}. That may be set in a shell and not in an editor, so the user's state folder
 * lists every place that it has named, and copies are looked for in all of them.
 */
public record DataFolder(Environment environment) {
    private Path usual() {
        return environment.home().resolve(".local/share/rekal/copies");
    }

    /** XDG's specification says that a relative path is to be ignored. */
    private Path current() {
        return environment
                .variable("XDG_DATA_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .map(data -> data.normalize().resolve("rekal/copies"))
                .orElseGet(this::usual);
    }

    private Path listOfPlaces() {
        return new UserState(environment.home()).file("data-folders");
    }

    private List<Path> knownPlaces() {
        return Stream.concat(
                        Stream.of(usual()),
                        SafeFiles.read(listOfPlaces()).lines().map(Path::of).filter(Path::isAbsolute))
                .toList();
    }

    private Stream<Path> places() {
        return Stream.concat(Stream.of(current()), knownPlaces().stream()).filter(Files::isDirectory);
    }

    /** Orders all who read or write copies. It comes after a store's locks. */
    public FileMutex.Held lock() {
        SafeFiles.createFolder(listOfPlaces().resolveSibling(""));
        return UserState.lockOf(listOfPlaces()).exclusive();
    }

    /** Oldest first, since an id starts with its time. */
    private List<CopyFolder> all() {
        Map<String, CopyFolder> byId = new TreeMap<>();
        everyFolder().forEach(copy -> byId.putIfAbsent(copy.id(), copy));
        return List.copyOf(byId.values());
    }

    /** Unlike {@link #all}, it has a copy twice if one place is a link to another, or was copied from it. */
    private Stream<CopyFolder> everyFolder() {
        return places().distinct()
                .flatMap(place -> SafeFiles.list(place).stream())
                .filter(folder -> isId(folder.getFileName().toString()) && Files.isDirectory(folder))
                .map(CopyFolder::new);
    }

    static boolean isId(String name) {
        return name.matches("[0-9A-Z]{" + Ulid.SHORT_LENGTH + ",26}");
    }

    Optional<CopyFolder> find(String id) {
        return places().filter(_ -> isId(id))
                .map(place -> place.resolve(id))
                .filter(Files::isDirectory)
                .findFirst()
                .map(CopyFolder::new);
    }

    /** The one whose id starts with a name. */
    public CopyFolder require(String name) {
        List<CopyFolder> named = all().stream()
                .filter(copy -> !name.isEmpty() && copy.id().startsWith(name.toUpperCase(Locale.ROOT)))
                .toList();
        if (named.size() != 1) {
            throw new RekalException((named.isEmpty() ? "no copy has" : "several copies have")
                    + " an id that starts with '" + name + "'. 'rekal status --all' lists those whose clone is gone.");
        }
        return named.getFirst();
    }

    CopyFolder create(String id) {
        everyFolder().filter(CopyFolder::isRemnant).forEach(CopyFolder::delete);
        Path place = current();
        if (!knownPlaces().contains(place)) {
            UserState.writePrivately(listOfPlaces(), SafeFiles.read(listOfPlaces()) + place + "\n");
        }
        List.of(place.resolveSibling(""), place, place.resolve(id)).forEach(SafeFiles::createPrivateFolder);
        return new CopyFolder(place.resolve(id));
    }

    /** What {@code question} gives for each copy that {@code wanted} accepts. {@code problems} hears of the failures. */
    public <T> List<T> each(Predicate<CopyFolder> wanted, Function<CopyFolder, T> question, Consumer<String> problems) {
        List<T> answers = new ArrayList<>();
        for (CopyFolder copy : all()) {
            try {
                if (wanted.test(copy)) {
                    answers.add(question.apply(copy));
                }
            } catch (RekalException failure) {
                problems.accept(RekalException.reason(failure));
            }
        }
        return answers;
    }

    public boolean isEmpty() {
        return everyFolder().findAny().isEmpty();
    }

    /** Those whose clone is gone. Takes the lock. */
    public List<Copy> gone(Consumer<String> problems) {
        if (isEmpty()) {
            return List.of();
        }
        try (FileMutex.Held _ = lock()) {
            return each(CopyFolder::isGone, copy -> copy.contents().copy(), problems);
        }
    }

    /** Deletes a copy whose clone is gone, if {@code approved} agrees. Takes the lock, but not while it asks. */
    public Optional<Copy> delete(String name, Predicate<Copy> approved) {
        CopyFolder folder = require(name);
        Copy copy = folder.contents().copy();
        if (!copy.gone()) {
            throw new RekalException("that is the copy of " + copy.repository()
                    + ", which still exists. 'rekal clean --purge' there deletes the ledger and its copy.");
        }
        if (!approved.test(copy)) {
            return Optional.empty();
        }
        try (FileMutex.Held _ = lock()) {
            folder.delete();
        }
        return Optional.of(copy);
    }

    /** Takes what was forgotten out of every {@code wanted} copy, with a further change for each. {@code problems} hears of those that failed. */
    public void scrub(
            Predicate<CopyFolder> wanted,
            ForgottenHere forgotten,
            Function<CopyFolder, UnaryOperator<LedgerRow>> change,
            Consumer<String> problems) {
        everyFolder().forEach(copy -> {
            try {
                if (wanted.test(copy)) {
                    copy.scrub(forgotten, change.apply(copy));
                }
            } catch (RekalException failure) {
                problems.accept(RekalException.reason(failure));
            }
        });
    }
}
