package rekal.cli;

import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.RekalException;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.UserQuery;
import rekal.capture.store.FileMutex;
import rekal.engine.Rekal;

/** The Java API as lines: {@code Rekal}, and every type that it takes or returns, directly or through another. */
final class ApiListing {

    /** Released types keep their names, so these stay inside classes that are no part of the API. */
    private static final Set<Class<?>> NESTED_IN_PLUMBING =
            Set.of(StoredCall.class, UserQuery.Results.class, FileMutex.Held.class);

    private final Set<Class<?>> reached = new HashSet<>();
    private final SortedSet<String> lines = new TreeSet<>();

    static SortedSet<String> lines() {
        return whole().lines;
    }

    static Set<Class<?>> types() {
        return whole().reached;
    }

    private static ApiListing whole() {
        ApiListing listing = new ApiListing();
        listing.list(Rekal.class);
        listing.list(RekalException.class);
        return listing;
    }

    private void list(Class<?> type) {
        if (!reached.add(type)) {
            return;
        }
        lines.add(type.toGenericString().replace(" final", "")
                + Arrays.stream(type.getGenericInterfaces())
                        .map(each -> " : " + each.getTypeName())
                        .collect(Collectors.joining()));
        if (type.isRecord()
                && Arrays.stream(type.getRecordComponents())
                        .flatMap(component -> classesIn(component.getGenericType()))
                        .noneMatch(ApiListing::isInternal)) {
            // A pattern that takes the record apart depends on these, in this order.
            lines.add(type.getName() + " has "
                    + Arrays.stream(type.getRecordComponents())
                            .map(RecordComponent::getName)
                            .toList());
        }
        Stream.ofNullable(type.getPermittedSubclasses()).flatMap(Arrays::stream).forEach(this::list);
        for (var field : type.getFields()) {
            member(field.toGenericString(), Stream.of(field.getGenericType()));
        }
        for (var constructor : type.getConstructors()) {
            member(constructor.toGenericString(), Arrays.stream(constructor.getGenericParameterTypes()));
        }
        for (var method : type.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers())
                    && !method.isSynthetic()
                    && !Set.of("toString", "hashCode", "equals", "valueOf", "values")
                            .contains(method.getName())) {
                member(
                        method.toGenericString(),
                        Stream.concat(
                                Stream.of(method.getGenericReturnType()),
                                Arrays.stream(method.getGenericParameterTypes())));
            }
        }
    }

    private void member(String signature, Stream<Type> types) {
        List<Class<?>> named = types.flatMap(ApiListing::classesIn)
                .filter(type -> type.getName().startsWith("rekal."))
                .toList();
        if (named.stream().noneMatch(ApiListing::isInternal)) {
            lines.add(signature.replaceAll("\\b(?:public|final|synchronized) |\\bjava(?:\\.[a-z]+)+\\.", ""));
            named.forEach(this::list);
        }
    }

    /** Plumbing is public only so that the modules can reach it. A member that names any is no part of the API. */
    private static boolean isInternal(Class<?> type) {
        return type.isAnnotationPresent(API.class)
                || (type.getNestHost().isAnnotationPresent(API.class) && !NESTED_IN_PLUMBING.contains(type));
    }

    private static Stream<Class<?>> classesIn(Type type) {
        return switch (type) {
            case Class<?> plain -> plain.isArray() ? classesIn(plain.getComponentType()) : Stream.of(plain);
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
