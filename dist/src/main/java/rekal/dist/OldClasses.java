package rekal.dist;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.ByteBuffer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Gives Java 5 class files the stack maps of Java 8. The ahead-of-time cache leaves out classes without them, and picocli's
 * would then take a fifth of a second to load at every start.
 */
final class OldClasses {
    private static final int VERSION_OFFSET = 6;

    private final ClassFile classFiles;

    OldClasses(ZipFile jar) {
        classFiles = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.defaultResolver()
                        .orElse(ClassHierarchyResolver.ofResourceParsing(type -> {
                            String descriptor = type.descriptorString();
                            ZipEntry entry = jar.getEntry(descriptor.substring(1, descriptor.length() - 1) + ".class");
                            try {
                                return entry == null ? null : jar.getInputStream(entry);
                            } catch (IOException cause) {
                                throw new UncheckedIOException(cause);
                            }
                        }))));
    }

    byte[] renew(byte[] bytes) {
        if (ByteBuffer.wrap(bytes).getShort(VERSION_OFFSET) >= ClassFile.JAVA_6_VERSION) {
            return bytes;
        }
        ClassTransform renumber = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
        return classFiles.transformClass(
                classFiles.parse(bytes),
                renumber.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
    }
}
