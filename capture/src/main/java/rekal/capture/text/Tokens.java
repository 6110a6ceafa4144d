package rekal.capture.text;

/** Lengths as models count them, roughly: four characters are one token. */
public final class Tokens {
    public static final int CHARACTERS = 4;

    private Tokens() {}

    public static int of(long characters) {
        return (int) Math.min(Integer.MAX_VALUE, Math.ceilDiv(characters, CHARACTERS));
    }
}
