package rekal.engine;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.engine.model.ModelStatus;
import rekal.engine.notes.NoteStatus;
import rekal.engine.policy.PolicyStatus;
import rekal.engine.policy.SettingStatus;
import rekal.engine.setup.HookState;

/**
 * The state of a store.
 *
 * @param passages how many passages should have a vector, of which {@code embedded} do
 * @param damagedRecords how many records of transcripts had to be skipped
 * @param problems what needs someone's attention, each with what to do
 */
public record Status(
        Path store,
        long sessions,
        long turns,
        int queued,
        int passages,
        int embedded,
        ModelStatus model,
        @Nullable Long workerPid,
        List<HookState> hooks,
        boolean enabled,
        long damagedRecords,
        List<Agent> agents,
        NoteStatus notes,
        PolicyStatus policy,
        List<SettingStatus> settings,
        List<String> problems) {
    /**
     * One agent.
     *
     * @param folders where its transcripts are looked for
     * @param transcripts how many of those there belong to this repository
     * @param sessions how many of its sessions the ledger has
     * @param registered whether it has been given rekal's MCP server
     */
    public record Agent(String source, List<Path> folders, long transcripts, long sessions, boolean registered) {}
}
