package rekal.agents.codex;

import static rekal.agents.writer.HeldSession.unconfirmed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.agents.writer.WriterRun;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.store.SafeFiles;

/**
 * Codex as a writer. It reads the user's settings, since they define the provider that a rollout names. So whatever they could turn
 * on is turned off by name.
 */
record CodexWriter(String provider, Optional<String> model) implements AgentWriter {
    private static final String DEFAULT_PROVIDER = "openai";
    private static final Projection ROUTE =
            Projection.of("type payload.model payload.model_provider payload.thread_settings.model_provider_id");
    private static final Pattern CHOOSES_PROVIDER = Pattern.compile("(?m)^[^#\\n]*\\bmodel_provider\\b");
    private static final Pattern NAMES_ENDPOINT = Pattern.compile("(?m)^[^#\\n]*(?:base_url|model_providers)\\b");
    private static final Pattern OF_A_SESSION = Pattern.compile("CODEX_(?:THREAD_ID|SESSION_ID|SANDBOX\\w*|CI)");

    /** After a dollar sign, it keeps Codex from sending the skill of that name along. */
    private static final String WORD_JOINER = "\u2060";

    private static final List<String> FEATURES = List.of("""
            hooks plugins apps shell_tool shell_snapshot code_mode code_mode_only multi_agent multi_agent_v2 memories goals
            view_image image_generation sleep_tool model_catalog_lookup""".split("\\s+"));
    private static final List<String> OVERRIDES = List.of(
            "web_search=\"disabled\"",
            "notify=[]",
            "agents.enabled=false",
            "tools.experimental_request_user_input.enabled=false",
            "tools.update_plan.enabled=false",
            "skills.include_instructions=false",
            "project_doc_max_bytes=0",
            "include_environment_context=false",
            "include_permissions_instructions=false");

    static CodexWriter of(HeldSession session) throws IOException {
        Path home = Codex.homeIn(session.environment());
        boolean chooses = CHOOSES_PROVIDER
                .matcher(SafeFiles.read(home.resolve("config.toml")))
                .find();
        NavigableSet<String> providers = new TreeSet<>();
        SequencedSet<String> models = new LinkedHashSet<>();
        session.read(ROUTE, record -> {
            Json payload = record.get("payload");
            Optional.ofNullable(payload.textOrNull("model_provider")).ifPresent(providers::add);
            Optional.ofNullable(payload.get("thread_settings").textOrNull("model_provider_id"))
                    .ifPresent(providers::add);
            if (record.text("type").equals("turn_context")) {
                Optional.ofNullable(payload.textOrNull("model")).ifPresent(models::addLast);
            }
        });
        if (providers.size() > 1) {
            throw unconfirmed("it went to " + String.join(" and to ", providers));
        }
        if (providers.isEmpty() && chooses) {
            throw unconfirmed("its transcript names none");
        }
        String provider = providers.isEmpty() ? DEFAULT_PROVIDER : providers.getFirst();
        for (Path file : session.projectFiles(Codex.SETTINGS)) {
            if (NAMES_ENDPOINT.matcher(SafeFiles.read(file)).find()) {
                throw unconfirmed(file + " names an endpoint");
            }
        }
        // A rollout does not tell which profile was in use.
        Pattern redefines = Pattern.compile("(?m)^[^#\\n]*\\b(?:model_providers\\W+" + Pattern.quote(provider)
                + "(?![\\w-])|" + Pattern.quote(provider) + "_base_url)");
        for (Path file : SafeFiles.list(home)) {
            if (file.toString().endsWith(".config.toml")
                    && redefines.matcher(SafeFiles.read(file)).find()) {
                throw unconfirmed("the profile " + file + " has its own endpoint for " + provider);
            }
        }
        // The user's default model may be another provider's.
        boolean defaultFits = !chooses && provider.equals(DEFAULT_PROVIDER);
        return new CodexWriter(
                provider,
                session.model().or(() -> models.reversed().stream().findFirst().filter(_ -> !defaultFits)));
    }

    @Override
    public String program() {
        return "codex";
    }

    @Override
    public String answer(String prompt, WriterRun run) throws IOException {
        run.variables().keySet().removeIf(OF_A_SESSION.asMatchPredicate());
        String route = "--config=model_provider=" + JsonText.write(provider);
        List<String> command = new ArrayList<>(List.of(
                program(),
                "exec",
                "--ephemeral",
                "--ignore-rules",
                "--skip-git-repo-check",
                "--sandbox=read-only",
                route));
        FEATURES.forEach(feature -> command.add("--disable=" + feature));
        OVERRIDES.forEach(override -> command.add("--config=" + override));
        command.add("--config=mcp_servers=" + serversTurnedOff(run));
        command.add("--config=model_catalog_json="
                + JsonText.write(catalogWithoutTools(route, run).toString()));
        command.add("--config=model_instructions_file="
                + JsonText.write(run.write("instructions.md", SYSTEM_PROMPT).toString()));
        model.ifPresent(name -> command.add("--model=" + name));
        command.add("-");
        return run.answer(command, prompt.replaceAll("\\$(?=[\\w-])", "\\$" + WORD_JOINER))
                .replace(WORD_JOINER, "");
    }

    /** An inline table of TOML. Codex merges it into the user's, so an empty one would turn nothing off. */
    private String serversTurnedOff(WriterRun run) throws IOException {
        return run.list(program(), "mcp", "list", "--json", "--disable=plugins").items().stream()
                .map(server -> JsonText.write(server.text("name")) + "={enabled=false}")
                .collect(Collectors.joining(",", "{", "}"));
    }

    /** A model's entry in the catalog gives it tools that no setting takes away. */
    private Path catalogWithoutTools(String route, WriterRun run) throws IOException {
        List<Map<String, Json>> models = run.list(program(), "debug", "models", route).get("models").items().stream()
                .map(Json::fields)
                .toList();
        for (Map<String, Json> entry : models) {
            entry.keySet().removeAll(Set.of("tool_mode", "apply_patch_tool_type", "multi_agent_version"));
            entry.put("experimental_supported_tools", new Json(List.of()));
            entry.put("supports_search_tool", new Json(false));
        }
        return run.write("models.json", JsonText.write(Map.of("models", models)));
    }
}
