package rekal.models.hub;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryHeadersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RateLimit: "resolvers";r=0;t=287|287
            ratelimit: "api"; t=12; r=0; pk=:YQ==:|12
            RateLimit: "burst";r=0;t=5, "day";r=900;t=80000, "window";r=0;t=40|40
            RateLimit: "burst";r=0;t=50 & RateLimit: "window";r=0;t=4|50
            RateLimit: "resolvers";r=0;t=0|0
            RateLimit: "resolvers";r=2999;t=287|-1
            RateLimit: "resolvers";r=0;t=-3|-1
            RateLimit: "resolvers";r=0;t=99999999999999999999|-1
            RateLimit: "resolvers";r=0;t=287 & Retry-After: 90|90
            RateLimit: "resolvers";r=0;t=287 & Retry-After: soon|287
            Retry-After: Tue, 03 Mar 2026 10:02:00 GMT & Date: Tue, 03 Mar 2026 10:00:00 GMT|120
            Retry-After: Tue, 03 Mar 2026 09:00:00 GMT & Date: Tue, 03 Mar 2026 10:00:00 GMT|-1
            RateLimit-Policy: "fixed window";"resolvers";q=3000;w=300|-1
            """)
    void theWaitIsReadFromEitherHeader(String lines, long secondsOrNone) {
        Map<String, List<String>> headers = Stream.of(lines.split(" & "))
                .map(line -> line.split(": ", 2))
                .collect(Collectors.groupingBy(
                        header -> header[0], Collectors.mapping(header -> header[1], Collectors.toList())));

        assertThat(new RetryHeaders(headers)
                        .askedWait()
                        .map(Duration::toSeconds)
                        .orElse(-1L))
                .isEqualTo(secondsOrNone);
    }
}
