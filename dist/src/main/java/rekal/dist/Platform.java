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
        String file = entry.substring(entry.lastIndexOf('/') + 1);
        String folder = entry.substring(0, entry.length() - file.length());
        // Each library has its own names for systems and processors.
        String system = mac ? "osx-" : "linux-";
        String duckDb = mac ? "osx_universal" : "linux_" + processor("arm64", "amd64");
        String zstd = mac ? "darwin/" + processor("aarch64", "x86_64") : "linux/" + processor("aarch64", "amd64");
        String onnx = system + processor("aarch64", "x64");
        String sqlite = (mac ? "Mac/" : "Linux/") + processor("aarch64", "x86_64");
        String tokenizers = system + processor("aarch64", "x86_64");
        if (entry.equals("libduckdb_java.so_" + duckDb)) {
            return Optional.of(System.mapLibraryName("duckdb_java"));
        }
        if (folder.equals(zstd + "/")) {
            return Optional.of(System.mapLibraryName("zstd-jni"));
        }
        boolean ours = folder.equals("ai/onnxruntime/native/" + onnx + "/")
                || folder.equals("org/sqlite/native/" + sqlite + "/")
                || folder.equals("native/lib/" + tokenizers + "/cpu/");
        return ours ? Optional.of(file) : Optional.empty();
    }

    private String processor(String ifArm, String ifIntel) {
        return arm ? ifArm : ifIntel;
    }
}
