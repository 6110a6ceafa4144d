package rekal.bench.soak;

import java.nio.file.Path;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.RekalException;
import rekal.testkit.Sandbox;

/** Times {@code verify} and {@code freeze} on the real corpus. */
public record TrustCost(Driver driver, ResultTable report) {
    public void run() {
        driver.set("rekal.model", "none");
        driver.cool();
        Samples capture = new Samples();
        Samples verify = new Samples();
        for (int run = 0; run < 3; run++) {
            driver.rekal("clean", "--purge", "--yes");
            driver.set("rekal.background", "true");
            capture.add(driver.rekal("init").millis() / 1000);
            driver.cool();
            Driver.Run check = driver.rekal("verify");
            if (!check.output().startsWith("Valid")) {
                throw new RekalException(check.output());
            }
            verify.add(check.millis() / 1000);
        }
        report.atMost("`verify`", verify.median(), "first `init`", capture.median(), "s", 1);
        report.alone("the first `freeze`", driver.rekal("freeze").millis(), "ms");
        freeze("no worker");
        driver.warm();
        driver.rekal("log");
        freeze("worker warm");
    }

    private void freeze(String setting) {
        Path file = driver.corpus().repository().resolve("README.md");
        String text = Sandbox.read(file);
        Samples freeze = new Samples();
        Samples stash = new Samples();
        Samples start = new Samples();
        for (int run = 0; run < 21; run++) {
            Sandbox.append(file, "One more line.\n");
            stash.add(driver.run("git", "stash", "create").millis());
            start.add(driver.rekal("version").millis());
            freeze.add(driver.rekal("freeze").millis());
        }
        Sandbox.write(file, text);
        report.atMost(
                "`freeze`, " + setting,
                freeze.median(),
                "3 × `git stash create` + `rekal version`",
                3 * stash.median() + start.median(),
                "ms",
                1);
    }
}
