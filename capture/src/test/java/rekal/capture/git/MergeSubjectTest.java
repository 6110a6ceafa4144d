package rekal.capture.git;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeSubjectTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Merge pull request #7 from acme/fix/retry                     | 7
            Merge pull request #7 in SHOP/shop from fix/retry to main     | 7
            Merged in fix/retry (pull request #7)                         | 7
            Merge pull request 'Retry' (#7) from fix/retry into main      | 7
            Merge branch 'fix/retry' into 'main'                          | ""
            Merge remote-tracking branch 'origin/fix/retry' into develop  | ""
            """)
    void aMergeNamesItsBranchAndItsPullRequest(String subject, String request) {
        assertThat(MergeSubject.of(subject)).contains(new MergeSubject("fix/retry", request));
    }

    @Test
    void aSubjectOfOnesOwnNamesNone() {
        assertThat(MergeSubject.of("Merge the two parsers")).isEmpty();
    }
}
