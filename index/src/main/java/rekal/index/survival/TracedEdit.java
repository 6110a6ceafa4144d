package rekal.index.survival;

import java.util.List;
import rekal.capture.ledger.CodeChanges;

/**
 * An edit, and what became of its lines.
 *
 * @param member the number of the session or subagent that made it
 * @param spent whether one of the family's commits has changed the file since
 * @param leftOut whether the first such commit has next to nothing of the edit
 * @param lines those that tell something. Lines that the file may have had anyway are left out
 */
public record TracedEdit(int member, CodeChanges.Edit edit, boolean spent, boolean leftOut, List<TracedLine> lines) {}
