package rekal.bench.check;

import java.util.List;
import java.util.stream.Stream;
import rekal.bench.measure.Driver;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** Runs {@code rekal check}. */
final class Findings {
    private Findings() {}

    /** Best first. */
    static List<Json> of(Driver driver, String... range) {
        String output = driver.rekal(Stream.concat(Stream.of("check", "--json"), Stream.of(range))
                        .toArray(String[]::new))
                .output();
        Json findings = JsonText.parse(output).get("findings");
        // A command that failed must not count as one that found nothing.
        if (!findings.isPresent()) {
            throw new RekalException("rekal check printed no list of findings in "
                    + driver.corpus().repository() + ": " + output
                    + SafeFiles.read(driver.corpus().folder().resolve("errors")));
        }
        return findings.items();
    }
}
