package rekal.engine.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.ModelSpec;
import rekal.models.hub.Hub;
import rekal.models.hub.HubSettings;
import rekal.models.hub.ModelChoice;

/** Finds the model that one caller's settings choose, among those on this machine. It never goes online. */
public final class ModelLookup {
    private final Environment environment;
    private final Optional<String> setting;
    private final HubSettings hub;
    private final ModelChoice choice;

    ModelLookup(Environment environment, Settings settings) {
        this.environment = environment;
        setting = settings.model();
        hub = new HubSettings(environment.variables(), environment.home());
        choice = new ModelChoice(new Hub(hub), ModelSpec.KNOWN);
    }

    public static ModelLookup of(Repository repository) {
        return new ModelLookup(repository.environment().in(repository.root()), repository.settings());
    }

    /** The model to use now. */
    public Optional<LocalModel> find() {
        try {
            return choice.find(setting, environment::resolve);
        } catch (ModelException _) {
            // whyNone() tells the user.
            return Optional.empty();
        }
    }

    public boolean isOff() {
        return setting.filter(ModelChoice.NONE::equalsIgnoreCase).isPresent();
    }

    /** Why there is no model, and what to do about it. */
    public String whyNone() {
        try {
            choice.find(setting, environment::resolve);
        } catch (ModelException wrong) {
            return "rekal.model: " + wrong.getMessage();
        }
        return isOff()
                ? "rekal.model is none."
                : setting.orElse("the model") + " is not downloaded. Run 'rekal model download'.";
    }

    public ModelStatus status() {
        return status(List.of());
    }

    ModelStatus status(List<String> notices) {
        String inUse = find().map(LocalModel::name).orElse(null);
        List<ModelStatus.Known> known = choice.catalogue().stream()
                .map(spec -> new ModelStatus.Known(
                        spec.name(), spec.bytes(), choice.hub().find(spec).isPresent()))
                .toList();
        return new ModelStatus(setting.orElse(null), inUse, noteOn(inUse), hub.cache(), known, notices);
    }

    private @Nullable String noteOn(@Nullable String inUse) {
        if (inUse == null) {
            return whyNone();
        }
        String preferred = choice.catalogue().getFirst().name();
        return setting.isEmpty() && !inUse.equals(preferred)
                ? "standing in for " + preferred + ". 'rekal model download' tries that again."
                : null;
    }
}
