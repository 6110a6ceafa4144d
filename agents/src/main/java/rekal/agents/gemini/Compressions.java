package rekal.agents.gemini;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/**
 * Follows a log's messages, to tell which were written anew by a compression.
 *
 * <p>Gemini CLI appends its summary and the turns that it keeps, under new ids and with new times. Only then does a patch
 * remove the old ids. Nothing is saved between captures: a log with such a patch is read again from its start.
 */
final class Compressions {
    /**
     * @param words the hash of its type and text; zero if it has no text
     * @param opens whether a history that is written anew starts with it, as with a summary
     * @param generated whether a model has just answered with it
     */
    record Message(String id, long words, boolean opens, boolean generated) {}

    private final SequencedMap<String, Message> history = new LinkedHashMap<>();
    private final Map<String, String> originals = new HashMap<>();
    private final Set<String> sinceLastPatch = new HashSet<>();

    void add(Message message) {
        if (history.put(message.id, message) == null) {
            sinceLastPatch.add(message.id);
        }
    }

    /** The id under which a message was first written. */
    String originalOf(String id) {
        return originals.getOrDefault(id, id);
    }

    /** Applies a patch, and returns the ids of the messages before it that retell those which it removes. */
    List<String> remove(Set<String> ids) {
        List<Message> appended = appendedFor(ids);
        List<Message> removed = history.values().stream()
                .filter(message -> ids.contains(message.id))
                .toList();
        history.keySet().removeAll(ids);
        sinceLastPatch.clear();

        // The latest turns are the ones that are kept, so they are paired from the end.
        Map<String, String> pairs = new HashMap<>();
        List<Long> words = removed.stream().map(Message::words).toList();
        for (Message message : appended.reversed()) {
            int at = message.words == 0 ? -1 : words.lastIndexOf(message.words);
            if (at >= 0) {
                pairs.put(message.id, originalOf(removed.get(at).id));
                words = words.subList(0, at);
            }
        }
        List<Message> paired = appended.stream()
                .filter(message -> pairs.containsKey(message.id))
                .toList();
        if (paired.isEmpty()) {
            return List.of();
        }
        originals.putAll(pairs);
        // A prompt is written anew as the model saw it, such as with a command's text in place of its name.
        int first = appended.getFirst().opens ? 0 : appended.indexOf(paired.getFirst());
        return appended.subList(first, appended.indexOf(paired.getLast()) + 1).stream()
                .filter(message -> !message.opens || pairs.containsKey(message.id))
                .map(Message::id)
                .toList();
    }

    /** The messages at the end that may have been written in place of some: from a history's start, or else after the last real answer. */
    private List<Message> appendedFor(Set<String> removed) {
        List<Message> last = history.sequencedValues().reversed().stream()
                .takeWhile(message -> sinceLastPatch.contains(message.id) && !removed.contains(message.id))
                .toList()
                .reversed();
        List<Message> opened =
                last.stream().dropWhile(message -> !message.opens).toList();
        return !opened.isEmpty()
                ? opened
                : last.reversed().stream()
                        .takeWhile(message -> !message.generated)
                        .toList()
                        .reversed();
    }
}
