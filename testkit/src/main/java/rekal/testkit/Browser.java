package rekal.testkit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** A headless Chromium that can reach loopback alone. */
public record Browser(ChromeDriver driver) implements AutoCloseable {
    /** Its home and its profile are in the given folder. */
    public static Browser start(Path folder) {
        // With the driver named, Selenium looks for none on the network.
        ChromeDriver driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Sandbox.onPath("chromedriver").orElseThrow().toFile())
                        .withEnvironment(Map.of("HOME", folder.toString()))
                        .build(),
                new ChromeOptions()
                        .setBinary(Sandbox.onPath("chromium").orElseThrow().toFile())
                        .addArguments(
                                "--headless",
                                // Chromium's sandbox does not start as root, or in most containers.
                                "--no-sandbox",
                                "--disable-gpu",
                                "--disable-quic",
                                "--disable-dev-shm-usage",
                                "--no-first-run",
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                "--window-size=1280,900",
                                "--user-data-dir=" + folder.resolve("chromium")));
        driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(60)).scriptTimeout(Duration.ofSeconds(90));
        return new Browser(driver);
    }

    /** Waits until it is there. */
    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** The value of a JavaScript expression, as text. */
    public String value(String expression) {
        return String.valueOf(driver.executeScript("return " + expression));
    }

    /** Waits until a JavaScript expression is true. */
    public void await(String condition) {
        driver.executeAsyncScript(
                "const look = () => (" + condition + ") ? arguments[0]() : setTimeout(look, 10); look()");
    }

    /** Types into whatever has the keyboard. */
    public void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
