package rekal.cli.output;

/** The few looks that output has. */
public enum Style {
    BOLD("1"),
    DIM("2"),
    MATCH("1;31"),
    COMMIT("33"),
    NAME("36"),
    CODE("35"),
    ADDED("32"),
    REMOVED("31");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    String apply(String text) {
        return "\u001B[" + code + "m" + text + "\u001B[0m";
    }
}
