/**
 * What agents have in common as writers of notes. An agent judges a {@link rekal.agents.writer.HeldSession}, and gives an
 * {@link rekal.agents.writer.AgentWriter}, which runs in a {@link rekal.agents.writer.WriterRun}.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.agents.writer;

import org.jspecify.annotations.NullMarked;
