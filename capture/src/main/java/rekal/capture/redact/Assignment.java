package rekal.capture.redact;

import java.util.Locale;
import java.util.stream.Stream;

/** A secret's name and what joins it to a value. The same shapes are everywhere in code, so the value decides. */
record Assignment(String name, SecretName kind, Joint joint) {
    enum Joint {
        /** {@code a=b} */
        TIGHT,
        /** {@code a = b} */
        SPACED,
        /** {@code a: b} */
        COLON,
        /** {@code --a b} */
        FLAG,
        /** "a is b", or two arguments of one call */
        PROSE
    }

    /** As in a shell or an environment file, where a value is never code. */
    boolean isVariable() {
        return joint == Joint.TIGHT && name.equals(name.toUpperCase(Locale.ROOT));
    }

    boolean takesQuoted(String value) {
        if (" ,)+".indexOf(value.charAt(0)) >= 0 || isPath(value) || Values.isVocabulary(value)) {
            return false;
        }
        return switch (kind) {
            case PASSWORD ->
                joint == Joint.PROSE
                        ? !value.contains(" ") && SecretName.of(value) == null
                        : !value.equalsIgnoreCase("password")
                                && !(value.contains(" ")
                                        && value.toLowerCase(Locale.ROOT).contains("password"));
            case KEY ->
                !value.contains(" ")
                        && (joint == Joint.PROSE
                                ? Values.hasDigit(value) && Values.hasRandomRun(value)
                                : Values.looksRandom(value) || (value.length() >= 12 && !isConstant(value)));
            case PERHAPS_KEY -> !value.contains(" ") && Values.hasDigit(value) && Values.hasRandomRun(value);
        };
    }

    boolean takesBare(String value, boolean endsLine) {
        if (value.length() < 3 || isExpression(value) || isPath(value) || Values.isVocabulary(value)) {
            return false;
        }
        boolean literal = isVariable() || (name.startsWith("-") && joint == Joint.TIGHT);
        boolean wordy = Values.isName(value) && !Values.hasDigit(value);
        if (wordy
                && !literal
                && SecretName.of(value) != null
                && (Character.isLowerCase(value.charAt(0)) || isConstant(value))) {
            return false;
        }
        return switch (kind) {
            case PASSWORD ->
                switch (joint) {
                    case TIGHT -> literal || !wordy || (endsLine && !value.contains(".")) || isPlainWord(value);
                    case FLAG -> !wordy || endsLine || value.length() > 8;
                    case SPACED -> !wordy || (endsLine && isPlainWord(value));
                    case COLON -> !wordy || (endsLine && value.length() >= 6 && !value.contains("."));
                    case PROSE -> Values.hasDigit(value) && value.length() >= 6;
                };
            case KEY ->
                switch (joint) {
                    case TIGHT -> literal ? value.length() >= 6 && Values.hasLetter(value) : isRandom(value);
                    case FLAG, SPACED, COLON -> isRandom(value);
                    case PROSE -> Values.hasDigit(value) && Values.hasRandomRun(value);
                };
            case PERHAPS_KEY -> joint != Joint.PROSE && Values.hasDigit(value) && Values.hasRandomRun(value);
        };
    }

    private boolean isExpression(String value) {
        if (isVariable()) {
            // Cut at the quote of os.getenv("…"), or whole as in getpass().
            return value.endsWith("(") || value.endsWith("[");
        }
        if ("&*!-([{|>:".indexOf(value.charAt(0)) >= 0) {
            return !Values.hasRandomRun(value) && !(value.charAt(0) == '!' && Values.hasDigit(value));
        }
        int end = 0;
        while (end < value.length()
                && (Character.isLetterOrDigit(value.charAt(end)) || "_-.:?!".indexOf(value.charAt(end)) >= 0)) {
            end++;
        }
        return end < value.length() && "([{<".indexOf(value.charAt(end)) >= 0;
    }

    private static boolean isRandom(String value) {
        boolean reference = Values.isName(value) && (value.contains(".") || !Values.hasDigit(value));
        return reference ? Values.hasDigit(value) && Values.hasRandomRun(value) : Values.looksRandom(value);
    }

    private static boolean isPlainWord(String value) {
        return value.length() >= 6 && value.chars().allMatch(Character::isLowerCase);
    }

    private static boolean isConstant(String value) {
        return Values.isName(value) && value.equals(value.toUpperCase(Locale.ROOT));
    }

    private static boolean isPath(String value) {
        return Stream.of("~/", "./", "../", "http://", "https://").anyMatch(value::startsWith)
                || (value.startsWith("/") && !Values.hasRandomRun(value));
    }
}
