package rekal.models.hub;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rekal.models.ModelException;

/** The variables that the Hugging Face tools and other downloaders honour. */
public record HubSettings(Map<String, String> variables, Path home) {
    private static final Set<String> TRUE = Set.of("1", "on", "yes", "true");

    Optional<String> variable(String... names) {
        return Arrays.stream(names)
                .map(name -> variables.getOrDefault(name, ""))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    public Path cache() {
        return folder("HF_HUB_CACHE").orElseGet(() -> root().resolve("hub"));
    }

    /** Where the hub's tools have a library keep what it makes from its downloads. */
    public Path assets() {
        return folder("HF_ASSETS_CACHE")
                .orElseGet(() -> root().resolve("assets"))
                .resolve("rekal");
    }

    private Path root() {
        return folder("HF_HOME")
                .orElseGet(() ->
                        folder("XDG_CACHE_HOME").orElse(home.resolve(".cache")).resolve("huggingface"));
    }

    private Optional<Path> folder(String name) {
        return variable(name)
                .map(value -> value.startsWith("~/")
                        ? home.resolve(value.substring(2))
                        : Path.of(value).toAbsolutePath());
    }

    URI endpoint() {
        String endpoint =
                variable("HF_ENDPOINT").orElse("https://huggingface.co").replaceFirst("/*$", "/");
        URI address = address(endpoint, "HF_ENDPOINT");
        if (!Set.of("http", "https").contains(String.valueOf(address.getScheme()))) {
            throw new ModelException("HF_ENDPOINT must start with https:// or http://.");
        }
        return address;
    }

    boolean offline() {
        return variable("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE")
                .filter(value -> TRUE.contains(value.toLowerCase(Locale.ROOT)))
                .isPresent();
    }

    /** The proxy for an address, unless {@code NO_PROXY} exempts it. */
    Optional<URI> proxyFor(URI target) {
        String host = target.getHost().toLowerCase(Locale.ROOT);
        for (String entry : variable("no_proxy", "NO_PROXY")
                .orElse("")
                .toLowerCase(Locale.ROOT)
                .split("[,\\s]+")) {
            String domain = entry.replaceFirst("^\\*?\\.", "");
            if (entry.equals("*")
                    || ("." + host).endsWith("." + domain)
                    || (host + ":" + target.getPort()).equals(domain)) {
                return Optional.empty();
            }
        }
        String name = target.getScheme() + "_proxy";
        return variable(name, name.toUpperCase(Locale.ROOT), "all_proxy", "ALL_PROXY")
                .map(proxy ->
                        address(proxy.contains("://") ? proxy : "http://" + proxy, name.toUpperCase(Locale.ROOT)));
    }

    /** The message names the variable and not its value, which may hold a password. */
    private static URI address(String value, String variable) {
        try {
            URI address = new URI(value);
            if (address.getHost() != null) {
                return address;
            }
        } catch (URISyntaxException _) {
            // Reported below.
        }
        throw new ModelException(variable + " is not a valid address.");
    }
}
