package rekal.engine;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.demo.DemoRepository;
import rekal.engine.model.Models;

/** Plays the demo as a user would. */
public final class Demo {
    private Demo() {}

    /**
     * Makes the demo's repository, with every commit captured and embedded.
     *
     * @param committed hears the subject of each commit
     * @return the environment to open it with
     */
    public static Environment run(Environment user, Optional<Path> folder, Consumer<String> committed) {
        DemoRepository demo = DemoRepository.create(user, folder, new Models(user).status());
        try (Engine engine = Engine.open(demo.environment())) {
            new Installation(engine).init(Progress.NONE, _ -> {}, _ -> {});
            demo.replay(subject -> {
                new Checkpointer(engine.repository()).atHead(Progress.NONE);
                committed.accept(subject);
            });
            new WorkerFiles(engine.store()).stop();
            new Indexing(engine).embed(Progress.NONE);
        }
        return demo.environment();
    }
}
