package rekal.capture.json;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields that records are written with: their components, in order and in snake case. Use one for each text that is written. */
final class RecordFields {
    private final Map<Class<?>, Map<String, Method>> accessorsByType = new HashMap<>();

    /** A component that is null is written as null. One that is an empty {@link Optional} is left out. */
    Map<String, @Nullable Object> of(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        Map<String, Method> accessors = accessorsByType.computeIfAbsent(record.getClass(), RecordFields::accessorsOf);
        for (Map.Entry<String, Method> field : accessors.entrySet()) {
            Object value = valueOf(field.getValue(), record);
            if (value instanceof Optional<?> optional) {
                optional.ifPresent(present -> fields.put(field.getKey(), present));
            } else {
                fields.put(field.getKey(), value);
            }
        }
        return fields;
    }

    private static Map<String, Method> accessorsOf(Class<?> type) {
        Map<String, Method> accessors = new LinkedHashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            accessors.put(snakeCase(component.getName()), accessor);
        }
        return accessors;
    }

    private static @Nullable Object valueOf(Method accessor, Record record) {
        try {
            return accessor.invoke(record);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("cannot read " + accessor, cause);
        }
    }

    private static String snakeCase(String name) {
        StringBuilder snake = new StringBuilder();
        for (int at = 0; at < name.length(); at++) {
            char letter = name.charAt(at);
            if (Character.isUpperCase(letter)) {
                snake.append('_');
            }
            snake.append(Character.toLowerCase(letter));
        }
        return snake.toString();
    }
}
