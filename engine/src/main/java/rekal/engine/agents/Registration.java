package rekal.engine.agents;

import java.util.List;

/**
 * What telling an agent about rekal did in the caller's work tree.
 *
 * @param files those that name rekal now
 * @param notes what was left undone, each with the reason
 */
public record Registration(String agent, List<String> files, List<String> notes) {}
