package rekal.cli.view;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.engine.Status;
import rekal.engine.hook.RecallHistory;
import rekal.engine.notes.NoteStatus;
import rekal.engine.policy.PolicyStatus;
import rekal.engine.policy.SettingStatus;
import rekal.engine.setup.HookState;

/** The JSON of {@code status}. */
public record StatusView(
        Path store,
        long sessions,
        long turns,
        int queued,
        int passages,
        int embedded,
        @Nullable String model,
        @Nullable String modelNote,
        @Nullable Long workerPid,
        Map<String, Boolean> hooks,
        boolean enabled,
        long damagedRecords,
        List<Status.Agent> agents,
        List<String> problems,
        Map<String, Instant> hooksFired,
        List<Recalled> recalled,
        NoteStatus notes,
        PolicyStatus policy,
        List<SettingStatus> settings) {
    public record Recalled(
            Instant ts,
            String source,
            String trigger,
            @Nullable String sessionId,
            @Nullable Integer turn,
            @Nullable String commit) {}

    public static StatusView of(Status status, RecallHistory history) {
        return new StatusView(
                status.store(),
                status.sessions(),
                status.turns(),
                status.queued(),
                status.passages(),
                status.embedded(),
                status.model().inUse(),
                status.model().note(),
                status.workerPid(),
                installed(status.hooks()),
                status.enabled(),
                status.damagedRecords(),
                status.agents(),
                status.problems(),
                history.fired(),
                history.said().stream()
                        .map(said -> new Recalled(
                                said.time(),
                                said.agent(),
                                said.trigger().label(),
                                said.isOfACommit() ? null : said.source(),
                                said.isOfACommit() ? null : said.turn(),
                                said.isOfACommit() ? said.source() : null))
                        .toList(),
                status.notes(),
                status.policy(),
                status.settings());
    }

    /** By the name of each hook. */
    public static Map<String, Boolean> installed(List<HookState> hooks) {
        Map<String, Boolean> installed = new LinkedHashMap<>();
        hooks.forEach(state -> installed.put(state.hook().fileName(), state.installed()));
        return installed;
    }
}
