package rekal.engine.share;

import rekal.capture.json.Json;

/** The end of a chain of packs: its commit, how many there are, and the hash of the last. */
record Tip(String commit, long number, String hash) {
    static final Tip NONE = new Tip("", 0, "");

    static Tip of(Json json) {
        return new Tip(json.text("commit"), json.number("number"), json.text("hash"));
    }
}
