package rekal.dist;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.openqa.selenium.WebElement;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Browser;
import rekal.testkit.Sandbox;

/** The installed page, served for a sandbox and open in a browser. */
record OpenPage(Installed sandbox, Process server, String address, Browser browser) implements AutoCloseable {
    static OpenPage of(Path directory, Consumer<Installed> history) {
        Installed sandbox = new Installed(directory, "repo");
        history.accept(sandbox);
        sandbox.rekal("init").succeeded();
        Process server =
                Sandbox.unchecked(sandbox.builder(sandbox.folder, List.of(sandbox.program, "ui", "--no-open"))::start);
        Browser browser = Browser.start(directory);
        return new OpenPage(sandbox, server, Sandbox.unchecked(server.inputReader()::readLine), browser);
    }

    /** Loads a view afresh, and returns its text. */
    String open(String route) {
        browser.driver().get("about:blank");
        browser.driver().get(address + "#/" + route);
        return shown(route.replaceFirst("\\?.*", ""));
    }

    /** Waits for a view, and returns its text. */
    String shown(String view) {
        browser.find("main." + view + "[aria-busy=false]");
        return browser.value("document.querySelector('main').textContent");
    }

    WebElement find(String selector) {
        return browser.find(selector);
    }

    /** The texts of all that is there now. */
    List<String> texts(String selector) {
        return JsonText.parse(browser.value("JSON.stringify([...document.querySelectorAll(`" + selector
                        + "`)].map(each => each.textContent))"))
                .items()
                .stream()
                .map(Json::text)
                .toList();
    }

    void awaitInView(String selector) {
        browser.await("(top => top > 40 && top < innerHeight)(document.querySelector(`" + selector
                + "`)?.getBoundingClientRect().top)");
    }

    @Override
    public void close() {
        browser.close();
        server.destroy();
        sandbox.close();
    }
}
