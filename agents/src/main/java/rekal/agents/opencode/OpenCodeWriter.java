package rekal.agents.opencode;

import static rekal.agents.writer.HeldSession.unconfirmed;
import static rekal.capture.json.Json.object;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.agents.writer.WriterRun;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.reader.RecordParser;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.WholeRecords;
import rekal.capture.store.SafeFiles;

/** OpenCode as a writer. Each message names its provider, and the writer is held to that one. */
record OpenCodeWriter(String provider, String modelId) implements AgentWriter {
    private static final String AGENT = "rekal-writer";
    private static final String SETTINGS = "OPENCODE_CONFIG_CONTENT";
    private static final Map<String, String> NO_TOOLS = Map.of("*", "deny");
    private static final Map<String, String> VARIABLES = Map.of(
            "OPENCODE_DB", ":memory:",
            "OPENCODE_PERMISSION", JsonText.write(NO_TOOLS),
            "OPENCODE_DISABLE_PROJECT_CONFIG", "1",
            "OPENCODE_DISABLE_CLAUDE_CODE", "1",
            "OPENCODE_DISABLE_EXTERNAL_SKILLS", "1",
            "OPENCODE_DISABLE_AUTOCOMPACT", "1",
            "OPENCODE_DISABLE_AUTOUPDATE", "1");
    private static final Set<String> UNWANTED = Set.of("OPENCODE", "OPENCODE_PID", "OPENCODE_AUTO_SHARE");

    static OpenCodeWriter of(HeldSession session) throws IOException {
        SequencedMap<String, String> models = new LinkedHashMap<>();
        for (Path transcript : session.transcripts()) {
            read(transcript, record -> {
                Json info = record.get("info");
                Json model = info.get("providerID").isText() ? info : info.get("model");
                String id = model.textOrNull("modelID", "id");
                if (model.get("providerID").isText() && id != null) {
                    models.put(model.text("providerID"), id);
                }
            });
        }
        if (models.size() != 1) {
            throw unconfirmed(
                    models.isEmpty()
                            ? "its transcript names none"
                            : "it went to " + String.join(" and to ", models.keySet()));
        }
        String provider = models.firstEntry().getKey();
        // These files may have comments, and an endpoint or a package anywhere below a provider's name.
        Pattern redefines = Pattern.compile("(?s)\"provider\"\\s*:.*\"" + Pattern.quote(provider)
                + "\"\\s*:.*\"(?:baseURL|api|npm|endpoint|resourceName|enterpriseUrl)\"\\s*:");
        for (Path file : session.projectFiles(
                "opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")) {
            if (redefines.matcher(SafeFiles.read(file)).find()) {
                throw unconfirmed(file + " has its own endpoint for " + provider);
            }
        }
        return new OpenCodeWriter(
                provider,
                session.model()
                        .map(name -> name.replaceFirst("^" + Pattern.quote(provider + "/"), ""))
                        .orElse(models.firstEntry().getValue()));
    }

    private static void read(Path transcript, Consumer<Json> records) throws IOException {
        Optional<String> id = Sqlite.idOf(transcript);
        if (id.isEmpty()) {
            JsonStorage.read(transcript, records);
            return;
        }
        Sqlite.read(Sqlite.databaseOf(transcript), database -> {
            new SessionTables(database)
                    .read(id.get(), new WholeRecords(RecordParser.passingOn(Projection.ALL, records)));
            return id;
        });
    }

    @Override
    public String program() {
        return "opencode";
    }

    @Override
    public Optional<String> model() {
        return Optional.of(provider + "/" + modelId);
    }

    @Override
    public String answer(String prompt, WriterRun run) throws IOException {
        run.variables().keySet().removeAll(UNWANTED);
        run.variables().putAll(VARIABLES);
        Map<String, Json> servers =
                run.list(program(), "debug", "config", "--pure").get("mcp").fields();
        servers.replaceAll((_, _) -> new Json(Map.of("enabled", false)));
        // The user's own value of this variable may define the provider.
        Map<String, @Nullable Object> settings = new LinkedHashMap<>(
                JsonText.parse(run.variables().getOrDefault(SETTINGS, "")).fields());
        settings.putAll(object(
                "enabled_providers",
                List.of(provider),
                "share",
                "disabled",
                "snapshot",
                false,
                "mcp",
                servers,
                "agent",
                Map.of(AGENT, object("mode", "primary", "prompt", SYSTEM_PROMPT, "permission", NO_TOOLS))));
        run.variables().put(SETTINGS, JsonText.write(settings));
        // Without a title it would send the prompt to a second model, to make one.
        return run.answer(
                List.of(
                        program(),
                        "run",
                        "--pure",
                        "--title=notes",
                        "--agent=" + AGENT,
                        "--model=" + model().orElseThrow()),
                prompt);
    }
}
