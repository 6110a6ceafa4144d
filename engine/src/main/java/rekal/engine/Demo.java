package rekal.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.engine.demo.DemoRepository;

/** Plays the demo as a user would, through the public API. */
final class Demo {
    private Demo() {}

    static Environment run(Environment user, Optional<Path> folder, Consumer<String> committed) {
        DemoRepository demo =
                DemoRepository.create(user, folder, Rekal.models(user).status(List.of()));
        try (Rekal rekal = Rekal.open(demo.environment())) {
            rekal.init(Progress.NONE);
            demo.replay(subject -> {
                rekal.checkpoint(Progress.NONE);
                committed.accept(subject);
            });
            rekal.stop();
            rekal.embed(Progress.NONE);
        }
        return demo.environment();
    }
}
