package rekal.cli;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.engine.Rekal;

/**
 * The Java API as lines: {@code Rekal}, and every type that it takes or returns, directly or through another.
 *
 * <p>Of a class or an interface, the methods are API, and of an enum the constants. Of a record it is the components,
 * and if callers pass it in, also the ways to make one. So a result can gain components in a later release.
 */
final class ApiListing {
    private final Set<Class<?>> types = new HashSet<>();
    private final Set<Class<?>> passedIn = new HashSet<>();
    private final SortedSet<String> lines = new TreeSet<>();

    ApiListing() {
        list(Rekal.class, false);
        declare(RekalException.class);
    }

    SortedSet<String> lines() {
        return lines;
    }

    Set<Class<?>> types() {
        return types;
    }

    private boolean declare(Class<?> type) {
        lines.add(type.toGenericString().replace(" final", "")
                + Arrays.stream(type.getGenericInterfaces())
                        .map(each -> " : " + each.getTypeName())
                        .collect(Collectors.joining()));
        return types.add(type);
    }

    private void list(Class<?> type, boolean isPassedIn) {
        boolean isNew = declare(type);
        boolean isNewlyPassedIn = isPassedIn && passedIn.add(type);
        if (!isNew && !isNewlyPassedIn) {
            return;
        }
        Stream.of(type.getFields())
                .filter(field -> field.getType() == type)
                .forEach(field -> add(field.toGenericString()));
        if (type.isRecord()) {
            Stream.of(type.getRecordComponents()).forEach(component -> list(component.getAccessor(), isPassedIn));
            if (isPassedIn) {
                Stream.of(type.getConstructors()).forEach(constructor -> add(constructor.toGenericString()));
                publicMethodsOf(type)
                        .filter(method -> method.getReturnType() == type)
                        .forEach(method -> list(method, true));
            }
        } else if (!type.isEnum()) {
            publicMethodsOf(type).forEach(method -> list(method, false));
        }
    }

    private void list(Method method, boolean resultIsPassedIn) {
        add(method.toGenericString());
        classesIn(method.getGenericReturnType()).forEach(type -> list(type, resultIsPassedIn));
        Stream.of(method.getGenericParameterTypes())
                .flatMap(ApiListing::classesIn)
                .forEach(type -> list(type, true));
    }

    private void add(String signature) {
        lines.add(signature.replaceAll("\\b(?:public|final|synchronized) |\\bjava(?:\\.[a-z]+)+\\.", ""));
    }

    private static Stream<Method> publicMethodsOf(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic());
    }

    /** Only rekal's own. */
    private static Stream<Class<?>> classesIn(Type type) {
        return switch (type) {
            case Class<?> array when array.isArray() -> classesIn(array.getComponentType());
            case Class<?> plain when plain.getName().startsWith("rekal.") -> Stream.of(plain);
            case ParameterizedType generic ->
                Stream.concat(Stream.of(generic.getRawType()), Arrays.stream(generic.getActualTypeArguments()))
                        .flatMap(ApiListing::classesIn);
            case WildcardType wildcard ->
                Stream.of(wildcard.getUpperBounds(), wildcard.getLowerBounds())
                        .flatMap(Arrays::stream)
                        .flatMap(ApiListing::classesIn);
            default -> Stream.of();
        };
    }
}
