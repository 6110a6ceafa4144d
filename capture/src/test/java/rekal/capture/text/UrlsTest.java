package rekal.capture.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlsTest {
    @ParameterizedTest
    @CsvSource({
        "https://user:pass@example.com/talk.git, https://example.com/talk.git",
        "https://user:p@ss@word@example.com/talk.git, https://example.com/talk.git",
        "https://example.com@other.example/talk.git, https://other.example/talk.git",
        "https://other.example/x@example.com/talk.git, https://other.example/x@example.com/talk.git",
        "git@example.com:talk.git, git@example.com:talk.git"
    })
    void nothingOfAUserIsLeftAndTheHostStays(String address, String shown) {
        assertThat(Urls.withoutUser(address)).isEqualTo(shown);
    }
}
