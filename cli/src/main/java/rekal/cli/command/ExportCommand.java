package rekal.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.request.Choices;
import rekal.engine.core.Engine;
import rekal.engine.export.Exports;

@Command(
        description = {
            "Write the ledger out: as a backup, for a pull request, or for a data lake.",
            "JSON Lines has all of it, and 'rekal import' restores that. Markdown has a session, or the turns that led to commits."
        },
        footer = {
            "  rekal export -o backup.jsonl",
            "  rekal export main..topic | pbcopy",
            "  rekal export --format parquet -o ~/lake"
        })
final class ExportCommand extends Action {
    static final List<String> FORMATS = List.of("jsonl", "markdown", "parquet");

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = "For Markdown: a session, a commit or a range.")
    @Nullable
    String target;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "jsonl, markdown or parquet (default: by the ending of --out, else markdown with a TARGET and jsonl without).")
    @Nullable
    String format;

    @Option(
            names = {"-o", "--out", "--output"},
            paramLabel = "PATH",
            description = "A file, or for Parquet a folder (default: stdout).")
    @Nullable
    String out;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "For Parquet: this repository's name (default: OWNER-NAME, from origin).")
    @Nullable
    String name;

    @Option(names = "--json", description = "With --out: print the outcome as JSON.")
    boolean json;

    private record ParquetView(String format, Path path, Map<String, Long> tables) {}

    private record FileView(String format, Path path) {}

    @Override
    int run(Invocation invocation, Console console) {
        String named = "md".equals(format) ? "markdown" : format;
        String kind = named == null ? impliedFormat() : Choices.oneOf(FORMATS, named, "--format");
        if (kind.equals("markdown") != (target != null)) {
            throw new RekalException(
                    target == null
                            ? "name a session, a commit or a range for Markdown."
                            : "only Markdown takes a TARGET; the other formats have the whole ledger.");
        }
        Path path =
                out == null || out.equals("-") ? null : invocation.environment().resolve(out);
        try (Engine engine = invocation.open()) {
            Exports exports = new Exports(engine.read(console.progress(), console::note));
            if (kind.equals("parquet")) {
                if (path == null) {
                    throw new RekalException("Parquet needs a folder: --out DIR.");
                }
                Map<String, Long> tables = exports.parquet(path, name);
                tell(
                        console,
                        new ParquetView(kind, path, tables),
                        Text.count(tables.getOrDefault("turns", 0L), "turn") + " of "
                                + Text.count(tables.getOrDefault("sessions", 0L), "session"),
                        path);
            } else if (target != null) {
                Optional<String> text = exports.markdown(target);
                if (text.isEmpty()) {
                    console.note("'" + target
                            + "' names no session, and no commit that has one. See 'rekal search' and 'rekal log'.");
                    return NOTHING;
                }
                write(
                        exports,
                        path,
                        kind,
                        console,
                        lines -> Text.safe(text.get()).lines().forEach(lines));
            } else {
                write(
                        exports,
                        path,
                        kind,
                        console,
                        lines -> exports.jsonLines(line -> lines.accept(Text.escaped(line))));
            }
            return DONE;
        }
    }

    private String impliedFormat() {
        String file = requireNonNullElse(out, "").toLowerCase(Locale.ROOT);
        return switch (file.substring(Math.max(0, file.lastIndexOf('.')))) {
            case ".md", ".markdown" -> "markdown";
            case ".jsonl" -> "jsonl";
            case ".parquet" -> "parquet";
            default -> target == null ? "jsonl" : "markdown";
        };
    }

    private void write(
            Exports exports, @Nullable Path file, String kind, Console console, Consumer<Consumer<String>> source) {
        if (file == null) {
            source.accept(console::print);
            if (!console.flush()) {
                throw new RekalException("the export was cut short: its output is closed or full.");
            }
            return;
        }
        exports.toFile(file, source);
        tell(
                console,
                new FileView(kind, file),
                Text.grouped(Math.ceilDiv(file.toFile().length(), 1000)) + " KB"
                        + (kind.equals("jsonl") ? ", every session included," : ""),
                file);
    }

    private void tell(Console console, Object view, String what, Path path) {
        if (json) {
            console.json(view);
        } else {
            console.print("Wrote " + what + " to " + Text.oneLine(path.toString()) + ".");
        }
    }
}
