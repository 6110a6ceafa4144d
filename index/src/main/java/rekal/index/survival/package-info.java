/**
 * What became of the lines that sessions wrote.
 *
 * <p>Whether a commit has a line is read from that commit's files. The links' {@link rekal.index.link.LineChanges} add what a
 * line may have turned into, and which commit took it out. A line has <em>landed</em> once a commit of its session has added it.
 *
 * <p>The files of this package lie in the index's folder. Each says what it was made from and is replaced whole, so any process
 * may bring them up to date without a lock, and one that cannot write does so in memory.
 *
 * <p>May use {@code index.link} and {@code index.lucene}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.survival;

import org.jspecify.annotations.NullMarked;
