package rekal.index.link;

/** How much a line of code says about who wrote it. */
public final class Lines {
    /** With so many letters and digits, a line is seldom typed twice by chance. */
    private static final int TELLING = 20;

    private Lines() {}

    /** From 0 for punctuation alone to 1 for a telling line. */
    public static float weight(String line) {
        int letters = 0;
        for (int at = 0; at < line.length() && letters < TELLING; at++) {
            letters += Character.isLetterOrDigit(line.charAt(at)) ? 1 : 0;
        }
        return (float) letters / TELLING;
    }
}
