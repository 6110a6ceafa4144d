/**
 * Adds another ledger's rows to this one, none of them twice. A sync, the import of a backup and the restoring of a
 * copy all end here.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.engine.merge;

import org.jspecify.annotations.NullMarked;
