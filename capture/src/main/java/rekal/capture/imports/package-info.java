/** Conversations that no agent's reader knows: lists of messages, chat logs, and the ledger of the Go tool of the same name. */
@NullMarked
package rekal.capture.imports;

import org.jspecify.annotations.NullMarked;
