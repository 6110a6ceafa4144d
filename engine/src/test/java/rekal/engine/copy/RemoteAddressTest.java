package rekal.engine.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RemoteAddressTest {
    private static final List<List<String>> REPOSITORIES = List.of(
            List.of(
                    "https://github.com/acme/shop",
                    "https://GitHub.com/Acme/shop.git/",
                    "http://www.github.com/acme/shop",
                    "https://me:p@ss:word@github.com:443/acme/shop.git?token=1",
                    "git@github.com:acme/shop.git",
                    "github.com:/acme/shop",
                    "ssh://git@ssh.github.com:443/acme/shop.git",
                    "git+ssh://git@github.com/acme/shop",
                    "git://github.com/acme/shop.git"),
            List.of("https://github.com/me/shop"),
            List.of("https://github.com/acme/shop-2"),
            List.of("https://gitlab.com/acme/shop"),
            List.of("https://acme@dev.azure.com/acme/web/_git/shop", "git@ssh.dev.azure.com:v3/acme/web/shop"),
            List.of("https://git.acme.com/scm/web/shop.git", "ssh://git@git.acme.com:7999/web/shop.git"),
            List.of("ssh://git@[::1]:22/shop", "git@[::1]:shop.git"),
            List.of("/srv/shop.git", "file:///srv/shop", "/srv/shop/.git", "../../srv/shop.git/"),
            List.of("/srv/Shop"));

    @Test
    void everySpellingOfAnAddressHasOneFingerprintThatNoOtherHas() {
        assertThat(REPOSITORIES.stream()
                        .map(spellings -> spellings.stream()
                                .map(address -> RemoteAddress.fingerprint(address, Path.of("/work/clone")))
                                .collect(Collectors.toSet())))
                .allMatch(fingerprints -> fingerprints.size() == 1)
                .doesNotHaveDuplicates();
    }
}
