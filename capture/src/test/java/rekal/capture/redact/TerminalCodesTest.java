package rekal.capture.redact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalCodesTest {
    private static final Redactor REDACTOR = new Redactor(List.of(), List.of(), Fingerprints.NONE);
    private static final String TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\u001b[31m",
                "\u001b[1;38:5:208m",
                "\u001b[m\u001b[K",
                "\u001b(B",
                "\u009b31m",
                "\u001b]8;;https://example.com\u001b\\",
                "\\u001b[31m",
                "\\033[0;31m",
                "^[[31m",
                "[31m"
            })
    void aSecretIsFoundBesideACodeAndAroundOne(String code) {
        for (String text : List.of(
                "refused " + code + "ghp_" + TAIL + code,
                "refused" + code + "ghp_" + TAIL,
                "refused ghp_" + code + TAIL,
                code + "password" + code + ": " + code + TAIL + code,
                "DB_" + code + "PASSWORD" + code + "=" + TAIL,
                "Authorization:" + code + " Bearer " + code + TAIL)) {
            assertThat(REDACTOR.redact(text)).as(text).contains(Redactor.MARK).doesNotContain("c3D4", "q7R8");
        }
        String harmless = code + "3 tests passed" + code + " in a[0m] steps";
        assertThat(REDACTOR.redact(harmless)).isEqualTo(harmless);
    }
}
