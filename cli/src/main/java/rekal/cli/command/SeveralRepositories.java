package rekal.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.cli.output.Pasteable;
import rekal.engine.core.Engine;
import rekal.engine.setup.KnownRepositories;

/** The repositories of one command, open side by side and sharing one model. One that cannot be used costs a line. */
final class SeveralRepositories implements AutoCloseable {
    private static final String LIST = "~/.local/state/rekal/repositories";

    private final Map<Path, Engine> open = new LinkedHashMap<>();
    private final Set<Path> stores = new HashSet<>();
    private final List<String> failures = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();

    private SeveralRepositories() {}

    static SeveralRepositories named(List<String> folders, Invocation invocation) {
        SeveralRepositories several = new SeveralRepositories();
        folders.forEach(name -> several.add(invocation.environment().resolve(name), invocation));
        return several;
    }

    /** Those in which {@code init} was run. */
    static SeveralRepositories all(Invocation invocation) {
        List<Path> folders = new KnownRepositories(invocation.environment().home()).list();
        if (folders.isEmpty()) {
            throw new RekalException(
                    "rekal knows of no repository yet. Run 'rekal init' in each, also where it has been run before.");
        }
        SeveralRepositories several = new SeveralRepositories();
        for (Path folder : folders) {
            // Without its own git folder, it would stand for a repository around it.
            if (Files.exists(folder.resolve(".git")) || Files.isDirectory(folder.resolve("rekal"))) {
                several.add(folder, invocation);
            } else {
                several.failures.add(folder
                        + " has moved or gone. Run 'rekal init' where it is now, or delete its line in " + LIST + ".");
            }
        }
        return several;
    }

    private void add(Path folder, Invocation invocation) {
        Environment environment = invocation.environment().in(folder).outsideGit();
        try {
            Engine engine = open.isEmpty()
                    ? invocation.engines().apply(environment)
                    : open.values().iterator().next().in(environment);
            if (stores.add(engine.store().folder())) {
                open.put(folder, engine);
            } else {
                engine.close();
            }
        } catch (RekalException failure) {
            fail(folder, failure);
        }
    }

    /** For when none could be used. What all have said is about the command, and not about one of them. */
    RekalException failure() {
        return new RekalException(
                reasons.size() > 1 && Set.copyOf(reasons).size() == 1
                        ? reasons.getFirst().replace("this repository", "these repositories")
                        : failures.getLast());
    }

    void fail(Path folder, RekalException failure) {
        reasons.add(RekalException.reason(failure));
        String reason = new Pasteable(folder).within(RekalException.reason(failure));
        failures.add((Files.isDirectory(folder) ? folder + ": " : "") + reason);
    }

    /** What some work gives in each repository where it does not fail. */
    <T> Map<Path, T> each(Function<Engine, T> work) {
        Map<Path, T> results = new LinkedHashMap<>();
        open.forEach((folder, engine) -> {
            try {
                results.put(folder, work.apply(engine));
            } catch (RekalException failure) {
                fail(folder, failure);
            }
        });
        return results;
    }

    List<String> failures() {
        return failures;
    }

    @Override
    public void close() {
        List.copyOf(open.values()).reversed().forEach(Engine::close);
    }
}
