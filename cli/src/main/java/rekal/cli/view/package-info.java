/**
 * The JSON that programs get, as records. The commands and the page share them.
 *
 * <p>A component's name, in snake case, is its field's. Programs rely on these: add one, but never rename or remove
 * one.
 *
 * <p>May use the modules {@code capture}, {@code index}, {@code search} and {@code engine}.
 */
@NullMarked
package rekal.cli.view;

import org.jspecify.annotations.NullMarked;
