package rekal.engine;

import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ulid;
import rekal.index.lucene.IndexFolder;

/** Has a second processor set up the libraries that are slowest to start, while a new process reads its arguments and asks git. */
public final class WarmStart {
    private WarmStart() {}

    public static void begin(boolean withIndex) {
        Thread.ofPlatform().daemon().name("warm start").start(() -> {
            JsonText.parse("{}");
            if (withIndex) {
                IndexFolder.loadLibrary();
            } else {
                Ulid _ = new Ulid();
            }
        });
    }
}
