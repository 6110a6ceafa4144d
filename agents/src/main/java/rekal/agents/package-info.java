/**
 * What each coding agent writes and needs. {@link rekal.agents.Agent} says what rekal must know of one, and
 * {@link rekal.agents.Agents} lists them. {@link rekal.agents.FolderTable} says where each keeps its transcripts.
 *
 * <p>Each agent has one package below this, and no other code names it. To add an agent, write such a package and add
 * its class to {@code META-INF/services/rekal.agents.Agent} and its folders to {@code folders.tsv}.
 *
 * <p>May use {@code agents.hooks}, {@code agents.settings} and {@code agents.writer}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents;

import org.jspecify.annotations.NullMarked;
