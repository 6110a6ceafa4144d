package rekal.capture.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.Environment;

class RemoteCheckTest {
    @TempDir
    Path home;

    private Optional<String> refusal(String remote) {
        Path clone = home.resolve("clone");
        return new RemoteCheck(
                        Set.of("origin"), () -> List.of(clone), new Environment(clone, Map.of("HOME", home.toString())))
                .refusal(remote);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "origin",
                "git@example.com:team/talk.git",
                "work-alias:talk",
                "git@ssh.example.com:v3/team/My%20Project/talk",
                "https://example.com/team/talk.git",
                "https://team@example.com:8443/team/_git/talk",
                "ssh://git@example.com:7999/~team/talk.git",
                "ssh://[2001:db8::1]/talk.git",
                "/srv/git/team talk.git",
                "file:///srv/git/talk.git",
                "../talk.git",
                "../../shared/talk.git",
                "~/dev/talk.git",
                "/srv/proc/talk.git",
                "../dev/talk.git",
                "file:///home/dev/talk.git",
                "/devel/talk.git",
                "~/talk.git"
            })
    void aPlainAddressPasses(String remote) {
        assertThat(refusal(remote)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ext::sh -c touch% x",
                "ext::true",
                "fd::3",
                "hg::https://example.com/talk",
                "helper://example.com/talk",
                "HTTPS://example.com/talk",
                "-oProxyCommand=x",
                "-oProxyCommand=x:talk",
                "--upload-pack=./x",
                "ssh://-oProxyCommand=x/talk",
                "ssh://git@-oProxyCommand=x/talk",
                "ssh://%2DoProxyCommand=x/talk",
                "ssh://`x`example.com/talk",
                "git@example.com:--upload-pack=x",
                "git@example.com:talk;x",
                "https://other.example#@example.com/talk",
                "https://example.com/talk\u202Etig.",
                "/srv/talk\n.git",
                "file:///srv/%2e%2e/talk.git",
                "/srv/link/../talk.git",
                "/proc/self/cwd/talk.git",
                "//proc/self/cwd/talk.git",
                "/./dev/fd/3/talk.git",
                "/../proc/self/cwd/talk.git",
                "file:///proc/self/cwd/talk.git",
                "../../../../../../../../../../../../proc/self/cwd/talk.git",
                "~someone/talk.git"
            })
    void oneThatCouldRunACommandOrHideItsTargetIsRefused(String remote) {
        assertThat(refusal(remote).orElseThrow()).contains("run a command").doesNotContain("\n", "\u202E");
    }

    @Test
    void aRepositoryThatCameWithTheCloneIsRefusedByAnyPath() throws IOException {
        Path link = Files.createSymbolicLink(home.resolve("link"), Files.createDirectory(home.resolve("clone")));

        assertThat(List.of(
                        "./talk.git",
                        "tools/talk",
                        "../clone/talk.git",
                        "~/clone/talk.git",
                        "file://" + home + "/clone/talk",
                        link + "/talk.git"))
                .allSatisfy(remote -> assertThat(refusal(remote).orElseThrow()).contains("inside this clone"));
        assertThat(refusal("/" + "a".repeat(60_000)).orElseThrow()).contains("too long");
        assertThat(refusal("talk").orElseThrow()).contains("not one of this clone's remotes");
    }
}
