package rekal.engine.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import rekal.capture.store.SafeFiles;

/** lefthook writes its scripts anew whenever its settings change. Its untracked settings file outlasts that. */
record Lefthook(Path root, Path hooks) {
    private static final String LOCAL = "lefthook-local.yml";
    private static final String HEADER =
            "# 'rekal clean' removes this file, unless you add to it." + HookFile.MARK + "\n";

    /** Adds a job to each hook that lefthook owns, unless the user has local settings of their own. */
    void add(Excludes excludes, Function<Hook, String> lines) throws IOException {
        StringBuilder settings = new StringBuilder();
        for (Hook hook : Hook.values()) {
            if (hook.isNeeded() && owns(hook)) {
                settings.append("%s:\n  commands:\n    rekal:\n      run: '%s'\n"
                        .formatted(hook.fileName(), lines.apply(hook).replace(" \"$@\"", "")));
            }
        }
        if (!settings.isEmpty() && named("lefthook-local").findAny().isEmpty()) {
            SafeFiles.replace(root.resolve(LOCAL), HEADER + settings);
            excludes.add(root.resolve(LOCAL));
        }
    }

    boolean calls(Hook hook) {
        return owns(hook)
                && named("lefthook")
                        .map(file -> new HookFile(file).text())
                        .anyMatch(text -> text.contains("/rekal/hook") && text.contains("\" " + hook.fileName()));
    }

    private boolean owns(Hook hook) {
        return new HookFile(hooks.resolve(hook.fileName())).text().contains("call_lefthook");
    }

    private Stream<Path> named(String part) {
        return SafeFiles.list(root).stream()
                .filter(file -> file.getFileName().toString().contains(part));
    }

    /** Takes rekal's jobs out, and deletes the file if the user has added nothing. */
    static void remove(Path root) {
        Path file = root.resolve(LOCAL);
        String text = SafeFiles.read(file);
        if (text.contains(HEADER)) {
            String rest = text.replace(HEADER, "")
                    .replaceAll("(?m)^    rekal:\n      run: .*\n", "")
                    .replaceAll("(?m)^post-\\w+:\n  commands:\n(?! )", "");
            if (rest.isBlank()) {
                SafeFiles.delete(file);
            } else {
                SafeFiles.replace(file, rest);
            }
        }
    }
}
