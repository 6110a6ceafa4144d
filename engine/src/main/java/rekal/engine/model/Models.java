package rekal.engine.model;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apiguardian.api.API;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Settings;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.ModelSpec;
import rekal.models.embed.Embedder;
import rekal.models.hub.Hub;
import rekal.models.hub.HubSettings;
import rekal.models.hub.ModelChoice;
import rekal.models.hub.RefusedException;

/**
 * Shows, downloads and switches the embedding model, in a repository or outside any. Only {@link #download} and
 * {@link #use} go online.
 */
@API(status = STABLE)
public final class Models {
    private final Environment environment;
    private final HubSettings hub;
    private final ModelChoice choice;

    public Models(Environment environment) {
        this(environment, _ -> {});
    }

    /** {@code notices} hears why a download waits, and for how long. */
    public Models(Environment environment, Consumer<String> notices) {
        this.environment = environment;
        hub = new HubSettings(environment.variables(), environment.home());
        choice = new ModelChoice(new Hub(hub, notices), ModelSpec.KNOWN);
    }

    /** The model in use, and those that can be downloaded. */
    public ModelStatus status() {
        return status(List.of());
    }

    private ModelStatus status(List<String> notices) {
        return new ModelLookup(environment, settings()).status(notices);
    }

    private Settings settings() {
        return Settings.read(new Git(environment));
    }

    /** Downloads the named model, else the one that is set, else the default or its stand-in. */
    public ModelStatus download(Optional<String> name, Progress progress) {
        try {
            Optional<String> wanted = name.or(() -> settings().model());
            if (wanted.isPresent()) {
                obtain(wanted.get(), progress);
                return status();
            }
            ModelChoice.Fetched fetched = choice.fetchDefault(spec -> reporter(spec, progress));
            Embedder.prepare(fetched.model(), hub.assets());
            return status(fetched.refusals().stream()
                    .map(refusal -> refusal + "; using " + fetched.model().name() + " instead.")
                    .toList());
        } catch (ModelException cause) {
            throw new RekalException(String.valueOf(cause.getMessage()), cause);
        }
    }

    /** Sets {@code rekal.model}, once the model is here and works. */
    public ModelStatus use(String word, boolean global, Progress progress) {
        Git git = new Git(environment);
        if (!global && !git.run("rev-parse", "--git-dir").succeeded()) {
            throw new RekalException("not in a git repository. Add --global to choose the model for all of them.");
        }
        String scope = global ? "--global" : "--local";
        if (word.equals("default")) {
            git.run("config", scope, "--unset-all", "rekal.model");
        } else {
            try {
                git.require("config", scope, "--replace-all", "rekal.model", obtain(word, progress));
            } catch (ModelException cause) {
                throw new RekalException(
                        cause.getMessage()
                                + (cause instanceof RefusedException ? ". The model in use is unchanged." : ""),
                        cause);
            }
        }
        return status();
    }

    /** Makes a model ready, and returns the setting that names it from any folder. */
    private String obtain(String word, Progress progress) {
        Optional<ModelSpec> spec = choice.named(word);
        if (spec.isPresent()) {
            LocalModel model = choice.hub().fetch(spec.get(), reporter(spec.get(), progress));
            Embedder.prepare(model, hub.assets());
            return model.name();
        }
        Optional<LocalModel> inFolder = choice.find(Optional.of(word), environment::resolve);
        if (inFolder.isEmpty()) {
            return ModelChoice.NONE;
        }
        inFolder.get().verify();
        try (Embedder embedder = Embedder.load(inFolder.get())) {
            embedder.check();
        }
        Embedder.prepare(inFolder.get(), hub.assets());
        return environment.resolve(word).toString();
    }

    private static LongConsumer reporter(ModelSpec spec, Progress progress) {
        return bytes -> progress.report("Downloading " + spec.name(), bytes, spec.bytes());
    }
}
