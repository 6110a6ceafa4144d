/**
 * Splits a turn into statements, and says what each one does.
 *
 * <p>A {@link rekal.search.statement.Statement} is a sentence, a heading, a row of a table or a block of code. The
 * {@link rekal.search.statement.Splitter} makes them, for search, {@code why}, digests and hooks alike. A
 * {@link rekal.search.statement.Labeller} gives each its {@link rekal.search.statement.Label}s, such as "gives a reason".
 * The usual labeller is {@link rekal.search.statement.Cues}, which looks for the English phrases in {@code cues.tsv}. No
 * other package looks at wording.
 *
 * <p>May use the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.statement;

import org.jspecify.annotations.NullMarked;
