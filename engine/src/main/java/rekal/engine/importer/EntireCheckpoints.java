package rekal.engine.importer;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.git.Blobs;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;

/**
 * Lists the transcripts in Entire's checkpoints, without reading them. On the branch, a checkpoint is the folder {@code ID[:2]/ID[2:]}:
 *
 * <pre>
 * 0/metadata.json             a numbered folder for each session; early releases put one at the top
 * 0/full.jsonl                its transcript
 * 0/full.jsonl.001            further chunks of a long one
 * tasks/CALL/agent-ID.jsonl   a subagent's transcript
 * </pre>
 */
final class EntireCheckpoints {
    /** {@code files} has the blobs by their paths within the checkpoint. */
    private record Checkpoint(String id, SortedMap<String, String> files) {}

    private record Metadata(String session, Instant time, List<String> files) {}

    private static final String LACKING = "this clone lacks its files";
    private static final String METADATA = "metadata.json";
    private static final long MAX_METADATA = 1 << 20;
    private static final Pattern ON_BRANCH = Pattern.compile("(\\w\\w)/(\\w{10,24})/(.*)");
    private static final Pattern SESSION_FOLDER = Pattern.compile("(\\d+/).*|(?:full\\.jsonl|full\\.log).*");
    private static final Pattern SUBAGENT = Pattern.compile("tasks/[^/]+/(agent-[\\w-]+)\\.jsonl");

    /** Early releases put the date in front of the agent's own id. */
    private static final Pattern SESSION_ID = Pattern.compile("(?:\\d{4}-\\d\\d-\\d\\d-)?(\\w[\\w.:-]{0,199})");

    private final Git git;
    private final BiConsumer<String, String> skipped;
    private final Map<String, Long> sizes = new HashMap<>();
    private final Map<String, Metadata> metadata = new HashMap<>();
    private final List<EntireTranscript> found = new ArrayList<>();

    /** {@code skipped} hears of each checkpoint of which something cannot be read, and of the reason. */
    EntireCheckpoints(Git git, BiConsumer<String, String> skipped) {
        this.git = git;
        this.skipped = skipped;
    }

    List<EntireTranscript> transcriptsIn(List<EntireRefs.Ref> refs) {
        // A branch and its remote-tracking branch have mostly the same.
        Set<Checkpoint> checkpoints = new LinkedHashSet<>();
        refs.forEach(ref -> checkpoints.addAll(checkpointsIn(ref)));
        Blobs blobs = new Blobs(git);
        Set<String> missing =
                blobs.missingIn(refs.stream().map(EntireRefs.Ref::commit).toList());
        sizes.putAll(blobs.sizes(checkpoints.stream()
                .flatMap(checkpoint -> checkpoint.files().values().stream())
                .filter(blob -> !missing.contains(blob))
                .distinct()
                .toList()));
        blobs.forEachText(
                checkpoints.stream()
                        .flatMap(checkpoint -> sessionFolders(checkpoint).stream()
                                .flatMap(folder ->
                                        Stream.ofNullable(checkpoint.files().get(folder + METADATA))))
                        .filter(blob -> sizes.getOrDefault(blob, Long.MAX_VALUE) <= MAX_METADATA)
                        .toList(),
                this::readMetadata);
        checkpoints.forEach(this::addTranscripts);
        return found;
    }

    private List<Checkpoint> checkpointsIn(EntireRefs.Ref ref) {
        Map<String, Checkpoint> checkpoints = new TreeMap<>();
        BiConsumer<String, String> files = (path, blob) -> {
            Matcher onBranch = ON_BRANCH.matcher(path);
            if (!ref.checkpoint().isEmpty()) {
                filesOf(ref.checkpoint(), checkpoints).put(path, blob);
            } else if (onBranch.matches()) {
                filesOf(onBranch.group(1) + onBranch.group(2), checkpoints).put(onBranch.group(3), blob);
            }
        };
        list(ref, ref.commit(), "", files);
        return List.copyOf(checkpoints.values());
    }

    private static Map<String, String> filesOf(String id, Map<String, Checkpoint> checkpoints) {
        return checkpoints
                .computeIfAbsent(id, _ -> new Checkpoint(id, new TreeMap<>()))
                .files();
    }

    /** git gives up at the first folder that it lacks, so the others are then listed one by one. */
    private void list(EntireRefs.Ref ref, String tree, String folder, BiConsumer<String, String> files) {
        Git.Result listing = git.run("ls-tree", "--full-tree", "-z", "-r", tree);
        if (!listing.succeeded()) {
            listing = git.run("ls-tree", "--full-tree", "-z", tree);
        }
        if (!listing.succeeded()) {
            skipped.accept(nameOf(ref, folder), LACKING);
            return;
        }
        for (String entry : listing.fields()) {
            String[] words = entry.split("[ \t]", 4);
            if (words[1].equals("tree")) {
                list(ref, words[2], folder + words[3] + "/", files);
            } else if (words[1].equals("blob")) {
                files.accept(folder + words[3], words[2]);
            }
        }
    }

    private static String nameOf(EntireRefs.Ref ref, String folder) {
        if (!ref.checkpoint().isEmpty()) {
            return ref.checkpoint();
        }
        Matcher onBranch = ON_BRANCH.matcher(folder);
        return onBranch.matches() ? onBranch.group(1) + onBranch.group(2) : ref.name() + ":" + folder;
    }

    private static List<String> sessionFolders(Checkpoint checkpoint) {
        return checkpoint.files().keySet().stream()
                .map(SESSION_FOLDER::matcher)
                .filter(Matcher::matches)
                .map(path -> requireNonNullElse(path.group(1), ""))
                .distinct()
                .toList();
    }

    private void readMetadata(String blob, String text) {
        Json json = JsonText.parse(text);
        Matcher id = SESSION_ID.matcher(json.text("session_id"));
        if (id.matches()) {
            metadata.put(
                    blob,
                    new Metadata(
                            id.group(1),
                            requireNonNullElse(Fields.time(json.get("created_at")), Instant.now()),
                            json.get("files_touched").texts()));
        }
    }

    private void addTranscripts(Checkpoint checkpoint) {
        Map<String, String> files = checkpoint.files();
        List<Metadata> sessions = new ArrayList<>();
        int before = found.size();
        for (String folder : sessionFolders(checkpoint)) {
            String blob = files.get(folder + METADATA);
            Metadata session = metadata.get(blob);
            if (session != null) {
                sessions.add(session);
                String path = folder + (files.containsKey(folder + "full.log") ? "full.log" : "full.jsonl");
                add(checkpoint, path, session.session(), session.session(), session);
            } else {
                boolean lacking = blob != null && !sizes.containsKey(blob);
                skipped.accept(checkpoint.id(), lacking ? LACKING : "its " + METADATA + " names no session");
            }
        }
        Metadata parent = sessions.isEmpty() ? new Metadata("", Instant.now(), List.of()) : sessions.getLast();
        files.keySet().stream()
                .map(SUBAGENT::matcher)
                .filter(Matcher::matches)
                .forEach(path -> add(checkpoint, path.group(), path.group(), path.group(1), parent));
        if (found.size() == before && sessionFolders(checkpoint).isEmpty()) {
            skipped.accept(checkpoint.id(), "it has no transcript");
        }
    }

    private void add(Checkpoint checkpoint, String path, String key, String name, Metadata session) {
        SortedMap<String, String> files = checkpoint.files();
        SortedMap<String, String> chunks = files.subMap(path + ".0", path + ".:");
        List<String> blobs = Stream.concat(Stream.ofNullable(files.get(path)), chunks.values().stream())
                .toList();
        if (blobs.isEmpty()) {
            skipped.accept(checkpoint.id(), "it has no transcript");
        } else if (!chunks.isEmpty()
                && !chunks.lastKey().equals(path + String.format(Locale.ROOT, ".%03d", blobs.size() - 1))) {
            skipped.accept(checkpoint.id(), "a chunk of its transcript is missing");
        } else if (!sizes.keySet().containsAll(blobs)) {
            skipped.accept(checkpoint.id(), LACKING);
        } else {
            long size = blobs.stream()
                    .mapToLong(blob -> sizes.getOrDefault(blob, 0L))
                    .sum();
            found.add(new EntireTranscript(checkpoint.id(), key, name, session.time(), blobs, size, session.files()));
        }
    }
}
