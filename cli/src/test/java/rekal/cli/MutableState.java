package rekal.cli;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.testkit.Sandbox;

/** Finds the static fields whose value can change: by assignment, or inside the object that they hold. */
final class MutableState {
    private static final Pattern MUTABLE_LIBRARY_CLASS = Pattern.compile(
            "java\\.lang\\.(?:String(?:Builder|Buffer)|\\w*ThreadLocal.*|ClassValue)|java\\.util\\.(?:BitSet|Collections\\$S(?:ynchronized|etFromMap).*|concurrent\\..*)");

    private MutableState() {}

    static Stream<String> fieldsOf(JavaClass type) {
        return type.getFields().stream()
                .filter(field -> field.getModifiers().contains(JavaModifier.STATIC)
                        && !field.getModifiers().contains(JavaModifier.SYNTHETIC))
                .map(JavaField::reflect)
                .filter(field -> canChange(field, null, Collections.newSetFromMap(new IdentityHashMap<>())))
                .map(field -> type.getName() + "." + field.getName());
    }

    private static boolean canChange(Field field, @Nullable Object owner, Set<Object> seen) {
        if (!Modifier.isFinal(field.getModifiers())) {
            return true;
        }
        // Reading a field initializes its class, which most need not be.
        if (field.getType().isPrimitive() || field.getType() == String.class || field.getType() == Pattern.class) {
            return false;
        }
        field.setAccessible(true);
        return isMutable(Sandbox.unchecked(() -> field.get(owner)), seen);
    }

    /** Arrays count as constants, since Java has no other way to write a table of numbers. */
    private static boolean isMutable(@Nullable Object value, Set<Object> seen) {
        if (value == null || !seen.add(value)) {
            return false;
        }
        Class<?> type = value.getClass();
        if (type.getName().startsWith("rekal.")) {
            return Stream.of(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .anyMatch(field -> canChange(field, value, seen));
        }
        return switch (value) {
            case Map<?, ?> map -> !isUnmodifiable(type) || anyMutable(map.values(), seen);
            case Collection<?> items -> !isUnmodifiable(type) || anyMutable(items, seen);
            default -> MUTABLE_LIBRARY_CLASS.matcher(type.getName()).matches();
        };
    }

    private static boolean anyMutable(Collection<?> items, Set<Object> seen) {
        return items.stream().anyMatch(item -> isMutable(item, seen));
    }

    private static boolean isUnmodifiable(Class<?> type) {
        return type.getName().matches("java\\.util\\.(?:ImmutableCollections|Collections\\$(?:Unmodifiable|Empty)).*");
    }
}
