/**
 * Which sessions made which commits, and what became of their lines.
 *
 * <p>A <em>link</em> ties a commit to a session by content, so it is found again after any rewrite of history. An edit
 * is <em>fresh</em> until a linked commit has changed its file, and <em>spent</em> after that. A <em>family</em> is a
 * session with its subagents. Sessions are named by their number in the index. A line's
 * <em>weight</em> says how unlikely it is to be typed twice. A file's <em>homes</em> are itself and the files to which
 * its lines have moved.
 *
 * <p>Both files of this package lie in the index's folder. They say what they were made from and are replaced whole, so
 * any process may bring them up to date without a lock, and one that cannot write does so in memory.
 *
 * <p>May use {@code index.lucene}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.link;

import org.jspecify.annotations.NullMarked;
