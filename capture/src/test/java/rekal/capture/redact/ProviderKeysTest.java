package rekal.capture.redact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProviderKeysTest {
    /** Joined to each prefix here, so that no line of this file looks like a key to a scanner. */
    private static final String RANDOM = "q7Zx4Lm9Rt2Vb8Nc5Kd1Wp6Hs3Jf0GyAe7Uo4Ti9Xw";

    private static final String HEX = "9f86d081884c7d659a2feaa0c55ad015";

    private final Redactor redactor = new Redactor(List.of(), List.of(), Fingerprints.NONE);

    private void assertRemoved(String key, String... places) {
        for (String place : places) {
            assertThat(redactor.redact(place.replace("§", key))).isEqualTo(place.replace("§", Redactor.MARK));
        }
    }

    @Test
    void currentFormsAreRemovedWholeWhereverTheyStand() {
        List<String> keys = new ArrayList<>(List.of(
                "AQ." + "Ab8RN6K_" + RANDOM.replace('m', '-'),
                "AQ." + "Ab8" + "x".repeat(47),
                "ghs_" + "12345_eyJhbGciOiJSUzI1NiJ9." + RANDOM + "." + RANDOM,
                "ABSK" + RANDOM.repeat(3) + "==",
                "bedrock-api-key-" + RANDOM.repeat(3),
                "abc8" + "Q~" + RANDOM.substring(8),
                "dapi" + HEX + "-2",
                "shppa_" + HEX,
                "secret_" + RANDOM + "a",
                "nvapi-" + "a_b-" + RANDOM,
                "AGE-SECRET-KEY-" + "PQ-1" + "QPZRY9X8GF".repeat(6)));
        Stream.of(
                        ("AQ. 1//0 csk- api_org_ hf_oauth_ tgp_v1_ lsv2_pt_ glcbt- glagent- gloas- glsoat- GR1348941 dckr_oat_"
                                        + " ATCTT3 xoxc- xoxd- xoxe.xoxp- rk_prod_ lin_oauth_ sntrya_ glc_ eyJrIjoi hvr. vcp_ HRKU-")
                                .split(" "))
                .forEach(prefix -> keys.add(prefix + RANDOM));

        keys.forEach(key -> assertRemoved(key, "§", "use § now", "genai.Client(\"§\")", "ключ§", "one\\n§ two"));
        assertRemoved("bot" + "123456789:" + "AA" + RANDOM, "https://api.telegram.org/§/getMe");
    }

    @Test
    void anyKeyInAnAddressIsRemoved() {
        for (String key : List.of(
                RANDOM,
                HEX,
                "ZZ." + RANDOM,
                "v2.k7Zx4Lm9.Rt2Vb8Nc",
                "a1b2c3d4e5",
                "qzxlmrtvbnckdwphsjfg",
                "81bc7a52-3c0e-4d59-9f1e-5a6b7c8d9e0f:fx",
                "7201938475610293847")) {
            assertRemoved(
                    key,
                    "https://x.test/v1/models:generate?key=§",
                    "See https://x.test/?alt=sse&key=§.",
                    "curl 'https://x.test/?api_key=§&q=1'",
                    "href=\"/maps?v=3&amp;key=§\"",
                    "https://x.test/?subscription-key=§",
                    "https://x.test/weather?q=Oslo&appid=§");
        }
    }

    @Test
    void namesAndPlaceholdersStay() {
        for (String text : List.of(
                "/items?key=name",
                "/items?key=created_at&order=desc",
                "/browse?key=PROJECT-1234",
                "/get?key=photos/2026/holiday.jpg",
                "/get?key=userProfileSettingsPanel",
                "/v1?key=YOUR_API_KEY",
                "/v1?key=${GEMINI_API_KEY}",
                "/v1?key={api_key}",
                "See the FAQ.About this, AQ.length is enough",
                "xai-grok-client-for-the-command-line-tool")) {
            assertThat(redactor.redact(text)).isEqualTo(text);
        }
    }
}
