package rekal.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.ledger.NoteCall;
import rekal.capture.redact.Redactor;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.core.ReadView;
import rekal.engine.demo.DemoRepository;
import rekal.engine.model.Models;
import rekal.engine.notes.DueWork;
import rekal.engine.notes.NoteKeeper;
import rekal.engine.notes.NoteScope;
import rekal.engine.notes.ReplyCheck;

/** Plays the demo as a user would. */
public final class Demo {
    /** What the ledger calls the writer of the demo's notes. */
    private static final String WRITER = "recorded reply (demo)";

    private Demo() {}

    /**
     * Makes the demo's repository, with every commit captured, noted and embedded.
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
            note(demo, engine.read(Progress.NONE));
            new Indexing(engine).embed(Progress.NONE);
        }
        return demo.environment();
    }

    /** No writer is run, but the recorded replies pass the same checks as a writer's. */
    private static void note(DemoRepository demo, ReadView view) {
        Redactor redactor = Redactor.of(view.repository());
        List<NoteCall> calls = new DueWork(view, NoteScope.ALL)
                .find().reversed().stream()
                        .map(task -> new ReplyCheck(task, redactor, WRITER)
                                .of(demo.replyFor(task.session().nativeId())))
                        .flatMap(verdict -> verdict.call().stream())
                        .toList();
        new NoteKeeper(view.repository()).keep(calls);
    }
}
