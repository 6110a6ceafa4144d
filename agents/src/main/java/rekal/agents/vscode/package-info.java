/**
 * Copilot Chat in VS Code: where its conversations lie, and how they are read. The editor saves each chat, and the
 * extension may log the same conversation as events. Both give a turn the same key.
 *
 * <p>May use {@code agents}, {@code agents.events} and {@code agents.hooks}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.vscode;

import org.jspecify.annotations.NullMarked;
