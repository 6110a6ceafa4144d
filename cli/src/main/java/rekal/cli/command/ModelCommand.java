package rekal.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.TextTable;
import rekal.cli.request.Choices;
import rekal.cli.view.ModelView;
import rekal.engine.model.ModelStatus;
import rekal.engine.model.Models;

@Command(
        description = {
            "Show, download or switch the embedding model.",
            "A download honours HF_HOME, HF_ENDPOINT, HF_HUB_OFFLINE and HTTPS_PROXY."
        },
        customSynopsis = "rekal model [download [MODEL] | use MODEL] [OPTIONS]",
        footer = {
            "  rekal model",
            "  rekal model download",
            "  rekal model use minilm",
            "  rekal model use ~/models/nomic --global",
            "  rekal model use none"
        })
final class ModelCommand extends Action {
    private static final double MEGABYTE = 1e6;

    @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "download, or use.")
    @Nullable
    String action;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "MODEL",
            description = "nomic, minilm, a folder, none or default.")
    @Nullable
    String model;

    @Option(names = "--global", description = "With use: for all of your repositories.")
    boolean global;

    @Option(names = "--json", description = "Print the models as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        Models models = new Models(invocation.environment(), console::note);
        String verb = action == null ? "show" : Choices.oneOf(List.of("download", "use", "show"), action, "the action");
        ModelStatus status = switch (verb) {
            case "download" -> models.download(Optional.ofNullable(model), console.progress());
            case "use" ->
                models.use(
                        Optional.ofNullable(model)
                                .orElseThrow(
                                        () -> new RekalException("name the model, as in 'rekal model use minilm'.")),
                        global,
                        console.progress());
            default -> models.status();
        };
        status.notices().forEach(console::note);
        if (json) {
            console.json(ModelView.of(status));
            return DONE;
        }
        TextTable table = new TextTable()
                .add("in use", summary(status))
                .add("cache", status.cache().toString());
        status.known()
                .forEach(known -> table.add(
                        known.downloaded() ? "downloaded" : "available",
                        known.name() + " (" + Math.round(known.bytes() / MEGABYTE) + " MB)"));
        table.lines().forEach(console::print);
        if (verb.equals("use") && status.inUse() != null) {
            console.print(
                    "'rekal index' gives the passages their vectors now; otherwise they follow in the background.");
        }
        return DONE;
    }

    static String summary(ModelStatus status) {
        String inUse = status.inUse();
        if (status.note() == null) {
            return requireNonNullElse(inUse, "none");
        }
        return inUse == null ? "none: " + status.note() : inUse + ", " + status.note();
    }
}
