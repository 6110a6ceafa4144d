package rekal.cli;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaStaticInitializer;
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

/**
 * Finds the static fields that change after their class is initialized: one that is not final, a collection that a
 * method modifies, and one that holds anything made for changes by several threads. A table that is only filled once
 * is a constant, and so is a pattern that is compiled when first used.
 */
final class MutableState {
    private static final Pattern MADE_FOR_CHANGES = Pattern.compile(
            "java\\.lang\\.(?:\\w*ThreadLocal.*|ClassValue)|java\\.util\\.(?:concurrent\\..*|Collections\\$S(?:ynchronized|etFromMap).*)");
    private static final Pattern MODIFYING =
            Pattern.compile("(?:add|put|remove|compute|poll|offer)(?!All)\\w*|merge|clear|set|push|pop");

    private MutableState() {}

    static Stream<String> fieldsOf(JavaClass type) {
        return type.getFields().stream()
                .filter(field -> field.getModifiers().contains(JavaModifier.STATIC)
                        && !field.getModifiers().contains(JavaModifier.SYNTHETIC))
                .filter(field -> !field.getModifiers().contains(JavaModifier.FINAL)
                        || isModified(field)
                        || holdsSharedState(field.reflect(), null, Collections.newSetFromMap(new IdentityHashMap<>())))
                .map(JavaField::getFullName);
    }

    private static boolean isModified(JavaField field) {
        Class<?> type = field.reflect().getType();
        return (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
                && field.getAccessesToSelf().stream()
                        .filter(access -> !(access.getOrigin() instanceof JavaStaticInitializer))
                        .anyMatch(access -> access.getOrigin().getMethodCallsFromSelf().stream()
                                .anyMatch(call -> call.getLineNumber() == access.getLineNumber()
                                        && call.getTargetOwner().equals(field.getRawType())
                                        && MODIFYING.matcher(call.getName()).matches()))
                && !valueOf(field.reflect(), null).getClass().getName().contains("Immutable");
    }

    private static boolean holdsSharedState(Field field, @Nullable Object owner, Set<Object> seen) {
        // Reading a field initializes its class, which most need not be.
        if (field.getType().isPrimitive() || field.getType() == String.class || field.getType() == Pattern.class) {
            return false;
        }
        return isSharedState(valueOf(field, owner), seen);
    }

    private static boolean isSharedState(@Nullable Object value, Set<Object> seen) {
        if (value == null || !seen.add(value)) {
            return false;
        }
        Class<?> type = value.getClass();
        if (MADE_FOR_CHANGES.matcher(type.getName()).matches()) {
            return true;
        }
        if (type.getName().startsWith("rekal.")) {
            return Stream.of(type.getDeclaredMethods())
                            .anyMatch(method -> Modifier.isSynchronized(method.getModifiers()))
                    || Stream.of(type.getDeclaredFields())
                            .filter(field -> !Modifier.isStatic(field.getModifiers()))
                            .anyMatch(field -> holdsSharedState(field, value, seen));
        }
        return switch (value) {
            case Map<?, ?> map -> map.values().stream().anyMatch(item -> isSharedState(item, seen));
            case Collection<?> items -> items.stream().anyMatch(item -> isSharedState(item, seen));
            default -> false;
        };
    }

    private static Object valueOf(Field field, @Nullable Object owner) {
        field.setAccessible(true);
        return Sandbox.unchecked(() -> field.get(owner));
    }
}
