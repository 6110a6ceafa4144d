/**
 * Writes the agents' settings into each worktree and keeps them from git, or into the user's own files, and takes them out
 * again. What each agent needs comes from the module {@code agents}.
 *
 * <p>May use {@code engine.setup}, and the modules {@code capture} and {@code agents}.
 */
@NullMarked
package rekal.engine.agents;

import org.jspecify.annotations.NullMarked;
