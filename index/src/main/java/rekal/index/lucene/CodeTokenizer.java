package rekal.index.lucene;

import java.io.IOException;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.apache.lucene.util.ArrayUtil;

/**
 * Splits prose and code into words.
 *
 * <p>An identifier gives each of its parts a position, and its whole, without separators, shares the first. So
 * {@code getUserById} and {@code get_user_by_id} give the same tokens, and the phrase "get user" finds both. Scripts
 * without spaces give a position to each character, shared with the pair that starts there. Lucene's own filters for
 * these two jobs need different tokenizers, and make graphs that phrases can miss.
 */
final class CodeTokenizer extends Tokenizer {
    /** The type of a token that joins several positions. */
    static final String JOINED = "joined";
    /** The type of one character of a script without spaces. */
    static final String CHARACTER = "character";

    private static final int MAX_TOKEN = 128;
    private static final int MAX_CHARACTER = 3;

    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
    private final PositionIncrementAttribute increment = addAttribute(PositionIncrementAttribute.class);
    private final TypeAttribute type = addAttribute(TypeAttribute.class);
    private char[] text = new char[1024];
    private int length;
    private int at;
    private int wordEnd;
    private int joinedStart;
    private int joinedEnd;

    @Override
    public void reset() throws IOException {
        super.reset();
        length = 0;
        for (int count = 0; count >= 0; count = input.read(text, length, text.length - length)) {
            length += count;
            text = ArrayUtil.grow(text, length + 1);
        }
        at = 0;
        wordEnd = 0;
        joinedEnd = 0;
    }

    @Override
    public boolean incrementToken() {
        clearAttributes();
        if (joinedEnd > 0) {
            joined();
            return true;
        }
        while (at < length && !isWordCharacter(codePoint(at))) {
            at += width(at);
        }
        if (at >= length) {
            return false;
        }
        int start = at;
        if (isUnspaced(codePoint(at))) {
            at = endOfCharacter(at);
            type.setType(CHARACTER);
            joinedEnd = at < length && isUnspaced(codePoint(at)) ? endOfCharacter(at) : 0;
        } else {
            boolean opensWord = start >= wordEnd;
            wordEnd = opensWord ? endOfWord(start) : wordEnd;
            at = endOfPart(start);
            joinedEnd = opensWord && at < wordEnd && wordEnd - start <= MAX_TOKEN ? wordEnd : 0;
        }
        joinedStart = start;
        term.copyBuffer(text, start, Math.min(at - start, MAX_TOKEN));
        offsets.setOffset(start, at);
        return true;
    }

    private void joined() {
        for (int i = joinedStart; i < joinedEnd; i++) {
            if (!isConnector(text[i])) {
                term.append(text[i]);
            }
        }
        offsets.setOffset(joinedStart, joinedEnd);
        increment.setPositionIncrement(0);
        type.setType(JOINED);
        joinedEnd = 0;
    }

    /** A Korean syllable may be written as its two or three letters, and a kana with its voicing mark apart. Folding joins them. */
    private int endOfCharacter(int start) {
        int end = start + width(start);
        while (end < length && end - start < MAX_CHARACTER && continuesCharacter(text[end])) {
            end++;
        }
        return end;
    }

    /** Hangul's vowels and final consonants, and the two voicing marks in full and half width. */
    private static boolean continuesCharacter(char c) {
        return (c >= 0x1160 && c <= 0x11FF) || c == 0x3099 || c == 0x309A || c == 0xFF9E || c == 0xFF9F;
    }

    private int endOfWord(int start) {
        int end = start;
        for (int i = start; i < length; i += width(i)) {
            int c = codePoint(i);
            if (isWordCharacter(c) && !isUnspaced(c)) {
                end = i + width(i);
            } else if (c != '_' && (c != '-' || i > end)) {
                break;
            }
        }
        return end;
    }

    private int endOfPart(int start) {
        int end = start + width(start);
        while (end < wordEnd && !isConnector(text[end]) && !isHump(end)) {
            end++;
        }
        return end;
    }

    /** Before the U of {@code getUser} and the S of {@code HTTPServer}, but not the D of {@code IDs}. */
    private boolean isHump(int i) {
        if (!Character.isUpperCase(text[i])) {
            return false;
        }
        boolean plural = isLower(i + 1) && text[i + 1] == 's' && !isLower(i + 2);
        return Character.isLowerCase(text[i - 1]) || (isLower(i + 1) && !plural);
    }

    private boolean isLower(int i) {
        return i < wordEnd && Character.isLowerCase(text[i]);
    }

    private int codePoint(int i) {
        return Character.codePointAt(text, i, length);
    }

    private int width(int i) {
        return Character.charCount(codePoint(i));
    }

    private static boolean isConnector(char c) {
        return c == '_' || c == '-';
    }

    private static boolean isWordCharacter(int c) {
        return Character.isLetterOrDigit(c)
                || (c > 0x2FF
                        && c < 0xFE00
                        && (Character.getType(c) == Character.NON_SPACING_MARK
                                || Character.getType(c) == Character.COMBINING_SPACING_MARK));
    }

    private static boolean isUnspaced(int c) {
        return c >= 0x0E00
                && isWordCharacter(c)
                && switch (Character.UnicodeScript.of(c)) {
                    case HAN, HIRAGANA, KATAKANA, HANGUL, THAI, LAO, KHMER, MYANMAR -> true;
                    default -> c == 'ー' || c == 'ｰ';
                };
    }

    @Override
    public void end() throws IOException {
        super.end();
        offsets.setOffset(length, length);
    }
}
