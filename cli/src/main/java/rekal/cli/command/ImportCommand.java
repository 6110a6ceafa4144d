package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.ingest.Imported;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.core.ReadView;
import rekal.engine.importer.Importer;

@Command(
        description = {
            "Add conversations from anywhere.",
            "Takes any supported agent's transcript, JSON or JSON Lines messages with a role and content, an AICF dump, a text or Markdown log with User: and Assistant: turns, or the data.db of rekal-dev/rekal-cli. Importing twice adds nothing.",
            "The name entire/checkpoints takes the transcripts that Entire keeps in this repository, as teammates' sessions."
        },
        footer = {
            "  rekal import chat.md export.json",
            "  pbpaste | rekal import -",
            "  rekal import .rekal/data.db",
            "  rekal import entire/checkpoints"
        })
final class ImportCommand extends Action {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "A file, - for stdin, or entire/checkpoints.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "That of files with no byte order mark, such as shift_jis or windows-1252 (default: UTF-8).")
    String encoding = UTF_8.name();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record FileView(
            String file,
            @Nullable String format,
            int sessions,
            long turns,
            int damagedRecords,
            List<String> warnings,
            @Nullable String error) {}

    private record View(List<FileView> files) {}

    @Override
    int run(Invocation invocation, Console console) {
        Charset charset = charset();
        List<FileView> outcomes = new ArrayList<>();
        int sessions = 0;
        boolean failed = false;
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            view.awaitCaptures();
            if (files.stream().anyMatch(Importer::namesCheckpoints)) {
                // Or a session of the user's own would come in as a teammate's.
                view.captureNewTurns("watch");
            }
            for (String file : files) {
                List<String> warnings = new ArrayList<>();
                try {
                    Importer importer = new Importer(engine.repository(), charset, warnings::add);
                    Imported imported = read(file, importer, invocation, console);
                    sessions += imported.sessions();
                    outcomes.add(new FileView(
                            file,
                            imported.format(),
                            imported.sessions(),
                            imported.turns(),
                            imported.damaged(),
                            warnings,
                            null));
                    warnings.forEach(warning -> console.note(file + ": " + warning + "."));
                    tell(file, imported, console);
                } catch (RekalException failure) {
                    failed = true;
                    outcomes.add(new FileView(file, null, 0, 0, 0, warnings, failure.getMessage()));
                    warnings.forEach(warning -> console.note(file + ": " + warning + "."));
                    console.note(String.valueOf(failure.getMessage()));
                }
            }
            if (json) {
                console.json(new View(outcomes));
            }
            if (sessions > 0) {
                new Indexing(engine).update(console.progress());
                CheckpointCommand.linkAndEmbed(engine, console);
            }
        }
        return failed ? ERROR : DONE;
    }

    private static Imported read(String name, Importer importer, Invocation invocation, Console console) {
        if (name.equals("-")) {
            return importer.run(invocation.in());
        }
        Path file = invocation.environment().resolve(name);
        return Importer.namesCheckpoints(name) && !Files.isRegularFile(file)
                ? importer.runCheckpoints(name, console.progress())
                : importer.run(file);
    }

    private Charset charset() {
        try {
            return Charset.forName(encoding);
        } catch (IllegalArgumentException cause) {
            throw new RekalException(
                    "--encoding knows no '" + encoding + "'. Try one such as shift_jis, gbk, utf-16le or windows-1252.",
                    cause);
        }
    }

    private void tell(String file, Imported imported, Console console) {
        if (imported.damaged() > 0) {
            console.note("skipped " + imported.damaged() + " line(s) of " + file + " that are not JSON.");
        }
        if (!json) {
            console.print(Text.oneLine(file) + " (" + imported.format() + "): "
                    + (imported.sessions() == 0
                            ? "nothing new"
                            : Text.count(imported.turns(), "turn") + " in "
                                    + Text.count(imported.sessions(), "session")));
        }
    }
}
