package rekal.capture.text;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Lengths as models count them, roughly: four characters are one token. */
@API(status = INTERNAL)
public final class Tokens {
    public static final int CHARACTERS = 4;

    private Tokens() {}

    public static int of(long characters) {
        return (int) Math.min(Integer.MAX_VALUE, Math.ceilDiv(characters, CHARACTERS));
    }
}
