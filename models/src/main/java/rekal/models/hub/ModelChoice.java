package rekal.models.hub;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.ModelSpec;

/** Decides which model a setting means. The catalogue's first model is the default, and the rest stand in for it. */
public record ModelChoice(Hub hub, List<ModelSpec> catalogue) {
    /** The setting that turns vectors off. */
    public static final String NONE = "none";

    /** What a download ended with, and why the models before it in the catalogue were passed over. */
    public record Fetched(LocalModel model, List<String> refusals) {}

    public Optional<ModelSpec> named(String word) {
        return catalogue.stream().filter(spec -> spec.isCalled(word)).findFirst();
    }

    /**
     * The model to use now, without the network. A chosen model is never replaced by another.
     *
     * @param folders turns a setting that is not a name into a path
     * @return empty when vectors are off, or the model has not been downloaded
     */
    public Optional<LocalModel> find(Optional<String> setting, Function<String, Path> folders) {
        if (setting.isEmpty()) {
            return catalogue.stream().flatMap(spec -> hub.find(spec).stream()).findFirst();
        }
        String chosen = setting.get();
        if (chosen.equalsIgnoreCase(NONE)) {
            return Optional.empty();
        }
        Optional<ModelSpec> spec = named(chosen);
        if (spec.isPresent()) {
            return hub.find(spec.get());
        }
        Path folder = folders.apply(chosen);
        if (!Files.isDirectory(folder)) {
            throw new ModelException("'" + chosen + "' is neither a folder nor a model that rekal knows ("
                    + String.join(", ", catalogue.stream().map(ModelSpec::name).toList()) + ", " + NONE + ").");
        }
        return Optional.of(ModelFolder.open(folder, catalogue));
    }

    /** Downloads the default model, or the first after it that the hub serves. */
    public Fetched fetchDefault(Function<ModelSpec, LongConsumer> progress) {
        List<String> refusals = new ArrayList<>();
        for (ModelSpec spec : catalogue) {
            try {
                return new Fetched(hub.fetch(spec, progress.apply(spec)), refusals);
            } catch (RefusedException refusal) {
                refusals.add(String.valueOf(refusal.getMessage()));
            } catch (ModelException failure) {
                // Out of reach is no refusal, so nothing else is downloaded; but a stand-in that is here will do.
                LocalModel present = find(Optional.empty(), Path::of)
                        .filter(model -> !spec.equals(model.pinned()))
                        .orElseThrow(() -> failure);
                refusals.add(String.valueOf(failure.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("\\.$", ""));
                return new Fetched(present, refusals);
            }
        }
        throw new ModelException(String.join("; ", refusals)
                + ".\nSet HF_ENDPOINT to a hub that does, or run 'rekal model use FOLDER'.");
    }
}
