package rekal.dist;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes class files anew without what only a debugger needs, which takes room in the jars and again in the ahead-of-time
 * cache. rekal's own keep their line numbers.
 */
final class LeanClasses {
    private final ClassFile ours;
    private final ClassFile others;

    LeanClasses(ClassLoader jars) {
        ours = ClassFile.of(
                ClassFile.DebugElementsOption.DROP_DEBUG,
                ClassFile.ConstantPoolSharingOption.NEW_POOL,
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                        ClassHierarchyResolver.ofResourceParsing(jars).cached(ConcurrentHashMap::new)));
        others = ours.withOptions(ClassFile.LineNumbersOption.DROP_LINE_NUMBERS);
    }

    /**
     * A Java 5 class becomes one of Java 8. The cache leaves out classes without stack maps, and picocli's would then take a
     * fifth of a second to load at every start.
     */
    byte[] rewrite(String entry, byte[] bytes) {
        ClassFile classFiles = entry.startsWith("rekal/") ? ours : others;
        ClassModel model = classFiles.parse(bytes);
        ClassTransform renumber = (builder, element) -> builder.with(
                element instanceof ClassFileVersion && model.majorVersion() < ClassFile.JAVA_6_VERSION
                        ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                        : element);
        try {
            return classFiles.transformClass(
                    model, renumber.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
        } catch (IllegalArgumentException _) {
            // Its stack maps depend on an optional library that is not there.
            return bytes;
        }
    }
}
