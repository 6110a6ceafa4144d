/** The ledger's rows as JSON Lines: packs for teammates, and exports. Whatever is read here is untrusted. */
@NullMarked
package rekal.capture.exchange;

import org.jspecify.annotations.NullMarked;
