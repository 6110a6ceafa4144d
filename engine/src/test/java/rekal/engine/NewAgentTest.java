package rekal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.agents.Agents;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.engine.agents.Registrar;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.core.Engine;
import rekal.engine.resume.Resumer;
import rekal.search.SearchRequest;
import rekal.search.why.WhyRequest;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/** All that the made-up agent has is the package {@code rekal.agents.parrot}, and its line in {@code META-INF/services}. */
class NewAgentTest {
    @TempDir
    Path directory;

    @Test
    void itIsCapturedSearchedExplainedResumedAndSetUp() {
        Sandbox sandbox = new Sandbox(directory, "repo");
        String code = "static final int SEEDS_FOR_EACH_BIRD = 40;\n";
        Environment environment = new Environment(sandbox.folder, sandbox.variables);
        try (Rekal rekal = Rekal.open(environment);
                Engine engine = Engine.open(environment)) {
            rekal.init(Progress.NONE);
            log(sandbox, "kind", "heard", "text", "Feed forty seeds, because fifty made them ill");
            new Checkpointer(engine.repository()).ifEnabled("watch", Progress.NONE);
            log(sandbox, "kind", "write", "file_path", "Feeder.java", "content", code);
            log(sandbox, "kind", "said", "text", "Each bird gets forty now.");
            sandbox.commitText("Feeder.java", code);
            rekal.checkpoint(Progress.NONE);

            assertThat(Agents.sources()).contains("parrot");
            assertThat(rekal.search(SearchRequest.of("forty seeds"), Progress.NONE)
                            .hits())
                    .extracting(
                            hit -> hit.session().source(), hit -> hit.session().turnCount())
                    .containsExactly(tuple("parrot", 2));
            assertThat(rekal.why(WhyRequest.of("Feeder.java:1"), Progress.NONE)
                            .explanation()
                            .sessions())
                    .extracting(source -> source.session().nativeId())
                    .containsExactly("polly");
            assertThat(new Resumer(engine.read(Progress.NONE))
                            .resume("polly", null, false)
                            .orElseThrow()
                            .toString())
                    .contains("parrot --again polly");
            new Registrar(engine.repository()).add("parrot", false);
            assertThat(sandbox.folder.resolve(".parrot/servers.json")).content().contains("mcpServers", "rekal");
            new Installation(engine).clean(false);
            assertThat(sandbox.folder.resolve(".parrot")).doesNotExist();
        }
    }

    private static void log(Sandbox sandbox, Object... fields) {
        Map<String, Object> record = Jsons.object(
                "id", UUID.randomUUID().toString(), "at", Instant.now().toString(), "in", sandbox.folder.toString());
        record.putAll(Jsons.object(fields));
        Sandbox.append(sandbox.home.resolve(".parrot/polly.log"), Jsons.write(record) + "\n");
    }
}
