package rekal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Year;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code TZ} means what it means to {@code date} and to git. */
class TimeZonesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pacific/Kiritimati                 | +14:00 | +14:00
            :Europe/Berlin                     | +01:00 | +02:00
            /usr/share/zoneinfo/Asia/Tokyo     | +09:00 | +09:00
            posix/Asia/Tokyo                   | +09:00 | +09:00
            JST-9                              | +09:00 | +09:00
            GMT+3                              | -03:00 | -03:00
            UTC-14                             | +14:00 | +14:00
            <+0545>-5:45                       | +05:45 | +05:45
            EST                                | -05:00 | -05:00
            EST5EDT                            | -05:00 | -04:00
            XST8XDT                            | -08:00 | -07:00
            CET-1CEST,M3.5.0,M10.5.0/3         | +01:00 | +02:00
            NZST-12NZDT,M9.5.0,M4.1.0/3        | +13:00 | +12:00
            Nowhere/Land                       | Z      | Z
            ABC99                              | Z      | Z
            """)
    void everyFormHasItsOffsets(String value, String january, String july) {
        ZoneId zone = new Environment(Path.of("/"), Map.of("TZ", value)).zone();
        Year year = Year.now(zone);

        assertThat(year.atMonth(1).atDay(15).atStartOfDay(zone).getOffset()).hasToString(january);
        assertThat(year.atMonth(7).atDay(15).atStartOfDay(zone).getOffset()).hasToString(july);
    }
}
