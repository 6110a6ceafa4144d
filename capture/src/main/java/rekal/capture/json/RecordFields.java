package rekal.capture.json;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields that a record is written with: its components, in their order and in snake case. */
final class RecordFields {
    private static final ClassValue<Map<String, Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            Map<String, Method> accessors = new LinkedHashMap<>();
            for (RecordComponent component : type.getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                accessors.put(snakeCase(component.getName()), accessor);
            }
            return accessors;
        }
    };

    private RecordFields() {}

    /** A component that is null is written as null. One that is an empty {@link Optional} is left out. */
    static Map<String, @Nullable Object> of(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Map.Entry<String, Method> field : ACCESSORS.get(record.getClass()).entrySet()) {
            Object value = valueOf(field.getValue(), record);
            if (value instanceof Optional<?> optional) {
                optional.ifPresent(present -> fields.put(field.getKey(), present));
            } else {
                fields.put(field.getKey(), value);
            }
        }
        return fields;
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
