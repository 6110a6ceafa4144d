/**
 * The index of commit messages. It is a Lucene index of its own, so it changes nothing in how sessions are ranked.
 *
 * <p>It may lag behind git. A {@link rekal.index.message.MessageSnapshot} makes up for that in memory, so a search sees
 * the commit just made without writing anything. It can be deleted at any time.
 *
 * <p>May use {@code index.lucene}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.message;

import org.jspecify.annotations.NullMarked;
