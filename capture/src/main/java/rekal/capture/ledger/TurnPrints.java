package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.session.TurnPrint;

/** Reads the stored turns that an import is compared with. */
public record TurnPrints(Ledger ledger) {
    /** By native id, the turns of one source's sessions, in order. Subagents are left out. */
    public Map<String, List<TurnPrint>> of(String source) {
        Map<String, List<TurnPrint>> turns = new HashMap<>();
        ledger.forEach(
                """
                SELECT native_id, record_key, content FROM turn_records t JOIN session_records s ON s.id = t.session_id
                WHERE source = ? AND parent_native_id IS NULL AND revision = 0 ORDER BY turn_index""",
                row -> turns.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(TurnPrint.of(row.key(2), row.text(3))),
                source);
        return turns;
    }
}
