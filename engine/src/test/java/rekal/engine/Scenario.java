package rekal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import rekal.capture.Progress;
import rekal.capture.ingest.Imported;
import rekal.capture.store.SafeFiles;
import rekal.engine.export.Exports;
import rekal.engine.importer.Importer;
import rekal.engine.integrity.Forgotten;
import rekal.engine.integrity.Unwanted;
import rekal.engine.integrity.Verification;
import rekal.engine.share.Incoming;
import rekal.engine.share.Outgoing;
import rekal.engine.share.Sharing;
import rekal.search.why.WhyRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/**
 * Agents and people at work in a repository, and what they ask of rekal. A test with several clones assigns the one in
 * use to {@code repository}; all go by one clock.
 */
public abstract class Scenario extends InEngineRepository {
    protected Timeline timeline;

    @BeforeEach
    protected void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    protected ClaudeTranscript next(ClaudeTranscript session) {
        return timeline.next(session);
    }

    /** A new session that is asked for a file, and writes it. */
    protected ClaudeTranscript agentWrites(String file, String text) {
        return writes(next(repository.claude()).human("Please write the class in " + file), file, text);
    }

    protected ClaudeTranscript writes(ClaudeTranscript session, String file, String text) {
        return next(session).edit(type(file, text), text);
    }

    protected Path type(String file, String text) {
        return Sandbox.write(repository.folder.resolve(file), text);
    }

    /** Commits all files a minute later, and returns the commit. */
    protected String commit(String subject) {
        timeline.pass(Duration.ofMinutes(1));
        repository.variables.put("GIT_AUTHOR_DATE", timeline.now().toString());
        repository.variables.put("GIT_COMMITTER_DATE", timeline.now().toString());
        repository.git("add", "--all");
        repository.git("commit", "--quiet", "--allow-empty", "--message", subject);
        return repository.git("rev-parse", "HEAD");
    }

    /** A further repository in which rekal is set up, with a home folder of its own. */
    protected EngineRepository another(String name) {
        return EngineRepository.initialized(SafeFiles.createFolder(directory.resolve(name)));
    }

    /** Captures, and returns the native ids of the sessions behind a target. */
    protected List<String> why(String target) {
        repository.checkpoint();
        return repository
                .with(rekal -> rekal.why(WhyRequest.of(target), Progress.NONE))
                .explanation()
                .sessions()
                .stream()
                .map(source -> source.session().nativeId())
                .toList();
    }

    protected static List<String> problems(EngineRepository clone) {
        return clone.withEngine(engine -> new StatusCheck(engine).run()).problems();
    }

    protected static Verification verify(EngineRepository clone) {
        return clone.withEngine(engine -> new Integrity(engine).verify(false, Progress.NONE));
    }

    protected static void assertValid(EngineRepository clone) {
        assertThat(verify(clone).problems()).isEmpty();
    }

    /** Forgets, and takes the text back from each remote that has it and can be reached. */
    protected static Forgotten forget(EngineRepository clone, Unwanted unwanted) {
        return clone.withEngine(engine -> {
            Optional<Forgotten> forgotten =
                    new Integrity(engine).forgetting(Progress.NONE).run(unwanted, Progress.NONE, _ -> {});
            Sharing sharing = new Sharing(engine);
            if (!sharing.awaitingRetraction().isEmpty()) {
                sharing.retract(_ -> {}, _ -> {});
            }
            return forgotten.orElseThrow();
        });
    }

    protected static void purge(EngineRepository clone) {
        clone.withEngine(engine -> new Installation(engine).clean(true));
    }

    protected static String backup(EngineRepository clone) {
        return clone.read(view -> {
            StringBuilder text = new StringBuilder();
            new Exports(view).jsonLines(line -> text.append(line).append('\n'));
            return text.toString();
        });
    }

    protected static Optional<String> markdown(EngineRepository clone, String target) {
        return clone.read(view -> new Exports(view).markdown(target));
    }

    protected static Imported importText(EngineRepository clone, String text) {
        InputStream input = new ByteArrayInputStream(text.getBytes(UTF_8));
        return clone.withEngine(engine -> new Importer(engine.requireLedger(), UTF_8, _ -> {}).run(input));
    }

    protected static Imported importFile(EngineRepository clone, Path file) {
        return clone.withEngine(engine -> new Importer(engine.requireLedger(), UTF_8, _ -> {}).run(file));
    }

    protected static Outgoing push(EngineRepository clone) {
        return clone.withEngine(engine -> new Sharing(engine).push(_ -> true, Progress.NONE))
                .orElseThrow();
    }

    protected static Outgoing preview(EngineRepository clone, Consumer<String> lines) {
        return clone.withEngine(engine -> new Sharing(engine).preview(lines, Progress.NONE));
    }

    protected static String previewedLines(EngineRepository clone) {
        StringJoiner lines = new StringJoiner("\n");
        preview(clone, lines::add);
        return lines.toString();
    }

    protected static Incoming sync(EngineRepository clone) {
        return clone.withEngine(engine -> new Sharing(engine).sync(Progress.NONE));
    }

    /** Syncs, checks that no pack was refused and that the ledger is valid, and returns every turn's text. */
    protected static List<String> synced(EngineRepository clone) {
        assertThat(sync(clone).refused()).isEmpty();
        assertValid(clone);
        return clone.rows("SELECT content FROM turns ORDER BY content");
    }
}
