package rekal.dist;

import java.util.Optional;

/** The system that the build runs on, which is the only one that its image runs on. */
record Platform(boolean mac, boolean arm) {
    static Platform current() {
        return new Platform(
                System.getProperty("os.name").startsWith("Mac"),
                System.getProperty("os.arch").equals("aarch64"));
    }

    String name() {
        return (mac ? "macos-" : "linux-") + (arm ? "aarch64" : "x64");
    }

    static boolean isNative(String entry) {
        return entry.matches(".*\\.(so|dylib|jnilib|dll|pdb)(_\\w+|\\.dSYM/.*)?");
    }

    /** The name under which a jar's native library is unpacked; empty for another platform's. */
    Optional<String> unpackedName(String entry) {
        String os = mac ? "osx-" : "linux-";
        String file = entry.substring(entry.lastIndexOf('/') + 1);
        String folder = entry.substring(0, entry.length() - file.length());
        if (entry.equals("libduckdb_java.so_" + (mac ? "osx_universal" : arm ? "linux_arm64" : "linux_amd64"))) {
            return Optional.of(System.mapLibraryName("duckdb_java"));
        }
        if (folder.equals((mac ? "darwin/" : "linux/") + (arm ? "aarch64/" : mac ? "x86_64/" : "amd64/"))) {
            return Optional.of(System.mapLibraryName("zstd-jni"));
        }
        boolean ours = folder.equals("ai/onnxruntime/native/" + os + (arm ? "aarch64/" : "x64/"))
                || folder.equals("org/sqlite/native/" + (mac ? "Mac/" : "Linux/") + (arm ? "aarch64/" : "x86_64/"))
                || folder.equals("native/lib/" + os + (arm ? "aarch64" : "x86_64") + "/cpu/");
        return ours ? Optional.of(file) : Optional.empty();
    }
}
