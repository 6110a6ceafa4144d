/**
 * One class for each command. A command parses its options, calls its feature's service in {@code engine}, and prints.
 * {@link rekal.cli.command.Cli} turns a command line into an exit code.
 *
 * <p>May use {@code cli.client}, {@code cli.lsp}, {@code cli.mcp}, {@code cli.output}, {@code cli.request},
 * {@code cli.ui}, {@code cli.view} and {@code cli.watch}, and the modules {@code capture}, {@code index},
 * {@code search} and {@code engine}.
 */
@NullMarked
package rekal.cli.command;

import org.jspecify.annotations.NullMarked;
