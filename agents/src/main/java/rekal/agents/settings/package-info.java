/**
 * Adds rekal to an agent's settings files and takes it out again, without changing any other byte. An agent lists its
 * {@link rekal.agents.settings.SettingsEntry entries}; the engine decides where they are written.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.agents.settings;

import org.jspecify.annotations.NullMarked;
