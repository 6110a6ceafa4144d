package rekal.engine.copy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;

/** Tells whether two addresses, as git takes them, name the same repository. */
public final class RemoteAddress {
    private RemoteAddress() {}

    /** The folder in which a relative address starts. The worker runs inside the git folder, and uses a work tree. */
    public static Path baseOf(Repository repository) {
        return Optional.ofNullable(repository.workTree())
                .or(() -> repository.workTrees().stream()
                        .filter(Files::isDirectory)
                        .findFirst())
                .orElse(repository.commonDir());
    }

    /** The same for every spelling. It is a hash, as any part of an address may be a credential. */
    public static String fingerprint(String address, Path root) {
        String plain = isLocal(address)
                ? root.resolve(address.replaceFirst("^file://", "")).normalize().toString()
                : hostAndPath(address);
        return HexFormat.of().toHexDigits(Hashes.text(plain.replaceFirst("/*(\\.git)?/*$", "")));
    }

    /** To git, a colon before the first slash means a host. */
    private static boolean isLocal(String address) {
        return address.startsWith("file://") || !address.matches("(?s)[^/]+:.*");
    }

    /** Without the scheme, the user and the port, which differ between ssh and https. The large hosts ignore case. */
    private static String hostAndPath(String address) {
        String lower = address.toLowerCase(Locale.ROOT);
        String plain = lower.contains("://")
                ? lower.replaceFirst("^.*?://([^/]*@)?(\\[[^]]*]|[^/:]*)(:\\d*)?", "$2")
                        .replaceFirst("[?#].*", "")
                : lower.replaceFirst("^([^/:]*@)?(\\[[^]]*]|[^/:]*):", "$2/");
        // Some hosts have another name for ssh. Azure DevOps and Bitbucket's server also add a word to the path.
        return plain.replaceFirst("^(www|ssh|altssh)\\.", "")
                .replaceAll("/+", "/")
                .replaceFirst("^([^/]*)/(v3|scm|~)/", "$1/")
                .replace("/_git/", "/");
    }
}
