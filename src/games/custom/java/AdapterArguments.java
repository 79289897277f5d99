import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;

/** Turns the rules' plain values into the types that a method or a constructor declares. */
final class AdapterArguments {
    static final AdapterArguments ANY_CLASS = new AdapterArguments(true);
    /** Gives null in place of an object whose class the team wrote, so none of its code runs. */
    static final AdapterArguments COURSES_CLASSES = new AdapterArguments(false);

    /** No declared method takes the values. */
    static final class Mismatch extends Exception {
        private static final long serialVersionUID = 1;

        /** Whether only the course's own classes turned the values down. */
        final boolean isWithinCoursesClass;

        Mismatch(String message) {
            this(message, false);
        }

        Mismatch(String message, boolean isWithinCoursesClass) {
            super(message, null, false, false);
            this.isWithinCoursesClass = isWithinCoursesClass;
        }

        @Override
        public String toString() {
            return getMessage();
        }
    }

    /** A method or a constructor, with the values to give it. */
    static final class Fit<T extends Executable> {
        final T target;
        final Object[] values;

        Fit(T target, Object[] values) {
            this.target = target;
            this.values = values;
        }
    }

    private final boolean makesTeamsObjects;

    private AdapterArguments(boolean makesTeamsObjects) {
        this.makesTeamsObjects = makesTeamsObjects;
    }

    /** Whether the class came from the game's shared folder, which is compiled with the adapter. */
    static boolean isTheCourses(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        String ours = AdapterArguments.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        return source != null && source.getLocation() != null && source.getLocation().getPath().startsWith(ours);
    }

    /**
     * Reflection lists overloads in no fixed order. Those that take whole numbers go first here, and
     * the compiler's bridges, which have lost their type arguments, go last.
     */
    static void putInOrder(List<? extends Executable> targets) {
        targets.sort(Comparator.<Executable, Boolean>comparing(Executable::isSynthetic)
                .thenComparing(target -> Arrays.toString(target.getParameterTypes()).matches("(?i).*(double|float|\\[D|\\[F).*"))
                .thenComparing(Executable::toString));
    }

    /** The first of the targets that takes these values. `wanted` names the targets in an error. */
    <T extends Executable> Fit<T> fit(List<T> targets, List<?> given, String wanted) throws Exception {
        List<Boolean> causes = new ArrayList<>();
        String why = "there is no " + wanted + " with " + given.size() + " arguments";
        for (T target : targets) {
            Type[] types = target.getGenericParameterTypes();
            if (types.length != given.size()) {
                continue;
            }
            try {
                Object[] values = new Object[types.length];
                for (int at = 0; at < values.length; at++) {
                    values[at] = convert(given.get(at), types[at]);
                }
                target.setAccessible(true);
                return new Fit<>(target, values);
            } catch (Mismatch mismatch) {
                why = "the " + wanted + " cannot be called: " + mismatch.getMessage();
                causes.add(mismatch.isWithinCoursesClass);
            }
        }
        throw new Mismatch(why, !causes.isEmpty() && !causes.contains(false));
    }

    Object construct(Class<?> type, List<?> given) throws Exception {
        List<Constructor<?>> constructors = new ArrayList<>(Arrays.asList(type.getDeclaredConstructors()));
        putInOrder(constructors);
        Fit<Constructor<?>> fit = fit(constructors, given, "constructor of " + type.getName());
        return fit.target.newInstance(fit.values);
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof GenericArrayType) {
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        Type raw = type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type;
        return raw instanceof Class ? (Class<?>) raw : Object.class;
    }

    private static Type typeArgument(Type type, int at) {
        return type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[at] : Object.class;
    }

    private Object convert(Object value, Type declared) throws Exception {
        Class<?> type = classOf(declared);
        boolean isJavas = type.getClassLoader() == null;
        if (!makesTeamsObjects && !isJavas && !type.isArray() && !isTheCourses(type)) {
            return null;
        } else if (value instanceof List && type.isArray()) {
            List<?> items = (List<?>) value;
            Type part = declared instanceof GenericArrayType
                    ? ((GenericArrayType) declared).getGenericComponentType() : type.getComponentType();
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int at = 0; at < items.size(); at++) {
                Array.set(array, at, convert(items.get(at), part));
            }
            return array;
        } else if (value instanceof List) {
            return fromList((List<?>) value, declared, isJavas);
        } else if (value instanceof Map && type.isInstance(new LinkedHashMap<>())) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Map.Entry<?, ?> pair : ((Map<?, ?>) value).entrySet()) {
                map.put(pair.getKey(), convert(pair.getValue(), typeArgument(declared, 1)));
            }
            return map;
        }
        Object converted = fromScalar(value, type);
        if (converted == null && (value != null || type.isPrimitive())) {
            throw new Mismatch(AdapterReply.write(value) + " is no " + type.getSimpleName());
        }
        return converted;
    }

    /** A list becomes a collection, or else the arguments of the wanted class's constructor. */
    private Object fromList(List<?> items, Type declared, boolean isJavas) throws Exception {
        Class<?> type = classOf(declared);
        List<Collection<Object>> kinds = Arrays.asList(new ArrayList<>(), new LinkedHashSet<>(), new LinkedList<>());
        for (Collection<Object> collection : kinds) {
            if (type.isInstance(collection)) {
                for (Object item : items) {
                    collection.add(convert(item, typeArgument(declared, 0)));
                }
                return collection;
            }
        }
        if (type.isPrimitive() || type.isEnum() || isJavas && type.getName().startsWith("java.lang.")) {
            throw new Mismatch("a list is no " + type.getSimpleName());
        }
        try {
            return construct(type, items);
        } catch (Mismatch mismatch) {
            throw new Mismatch(mismatch.getMessage(), !isJavas && isTheCourses(type));
        } catch (InvocationTargetException thrown) {
            String why = "the constructor of " + type.getName() + " threw " + thrown.getCause();
            throw new Mismatch(why, !isJavas && isTheCourses(type));
        }
    }

    /** Gives null if the value does not fit the type. */
    private static Object fromScalar(Object value, Class<?> type) {
        if (value instanceof Number) {
            Number number = (Number) value;
            boolean isWhole = value instanceof Long;
            if (type == double.class || type == Double.class) {
                return number.doubleValue();
            } else if (type == float.class || type == Float.class) {
                return number.floatValue();
            } else if (type == int.class || type == Integer.class) {
                return number.intValue();
            } else if (isWhole && (type == short.class || type == Short.class)) {
                return number.shortValue();
            } else if (isWhole && (type == byte.class || type == Byte.class)) {
                return number.byteValue();
            } else if (isWhole && type == long.class) {
                return value;
            }
        } else if (value instanceof String && type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(value)) {
                    return constant;
                }
            }
        } else if (value instanceof String && (type == char.class || type == Character.class)) {
            return ((String) value).isEmpty() ? null : (Object) ((String) value).charAt(0);
        } else if (value instanceof Boolean && type == boolean.class) {
            return value;
        }
        return type.isInstance(value) ? value : null;
    }
}
