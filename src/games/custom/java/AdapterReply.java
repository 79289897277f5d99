import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Writes what a method returned as JSON, as docs/rules-protocol.md describes.
 *
 * <p>A move may point to its board or to a whole search tree. So each of its fields has only so much
 * room, and a field that needs more loses what lies deepest in it, or becomes null.
 */
final class AdapterReply {
    private static final int LONGEST_ANSWER = 60_000;
    private static final int MOST_VALUES = 30_000;
    private static final int MOST_VALUES_IN_FIELD = 2000;
    private static final int LONGEST_TEXT = 1000;

    private static final class TooLarge extends Exception {
        private static final long serialVersionUID = 1;
    }

    private final int levels;
    private int room;

    /** What lies more than {@code levels} deep inside an object becomes null. */
    private AdapterReply(int levels, int room) {
        this.levels = levels;
        this.room = room;
    }

    static String write(Object value) {
        for (int levels : new int[] {12, 1, 0}) {
            try {
                String json = new AdapterReply(levels, MOST_VALUES).json(value, 0);
                if (json.length() <= LONGEST_ANSWER) {
                    return json;
                }
            } catch (TooLarge | StackOverflowError tryFewerLevels) {
                continue;
            }
        }
        return quoted("a " + value.getClass().getSimpleName() + " that is too large to be a move");
    }

    /** {@code depth} is 0 outside any object. */
    private String json(Object value, int depth) throws TooLarge {
        if (--room < 0) {
            throw new TooLarge();
        }
        boolean isJavas = value != null && value.getClass().getClassLoader() == null;
        if (value == null || value instanceof Boolean
                || isJavas && value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
            return String.valueOf(value);
        } else if (value instanceof CharSequence || value instanceof Character || isJavas && value instanceof Number) {
            return quoted(value.toString());
        } else if (depth > levels && !(value instanceof Enum)) {
            return "null";
        }
        int inner = depth == 0 ? 0 : depth + 1;
        StringJoiner items = new StringJoiner(",", "[", "]");
        if (value instanceof java.util.Collection) {
            for (Object item : (Iterable<?>) value) {
                items.add(json(item, inner));
            }
            return items.toString();
        } else if (value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                items.add(json(Array.get(value, at), inner));
            }
            return items.toString();
        }
        boolean isMap = value instanceof Map;
        StringJoiner pairs = new StringJoiner(",", "{", "}");
        for (Map.Entry<?, ?> pair : (isMap ? (Map<?, ?>) value : describe(value, depth == 0)).entrySet()) {
            Object item = pair.getValue();
            String json = isMap ? json(item, inner) : depth == 0 ? field(item) : json(item, depth + 1);
            pairs.add(quoted(String.valueOf(pair.getKey())) + ":" + json);
        }
        return pairs.toString();
    }

    private String field(Object value) {
        for (int most : new int[] {12, 3, 1}) {
            AdapterReply own = new AdapterReply(Math.min(most, levels), MOST_VALUES_IN_FIELD);
            try {
                return own.json(value, 1);
            } catch (TooLarge tryFewerLevels) {
                continue;
            } finally {
                room -= MOST_VALUES_IN_FIELD - own.room;
            }
        }
        return "null";
    }

    /** The object's type, its text if its class defines one, and its fields. */
    private static Map<String, Object> describe(Object value, boolean isOutermost) {
        Map<String, Object> fields = new LinkedHashMap<>();
        if (value instanceof Enum) {
            fields.put("name", ((Enum<?>) value).name());
            fields.put("value", ((Enum<?>) value).ordinal());
        } else {
            addFields(value, value.getClass(), fields);
        }
        Class<?> type = value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
        try {
            boolean hasText = type.getMethod("toString").getDeclaringClass() != Object.class;
            if (hasText && (isOutermost || fields.isEmpty() || value instanceof Enum)) {
                String text = String.valueOf(value.toString());
                fields.put("$text", text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
            }
        } catch (NoSuchMethodException | RuntimeException | StackOverflowError noText) {
            // A course's referee need never print a move, so this is no fault.
            fields.remove("$text");
        }
        fields.put("$type", type.getName().replace('$', '.'));
        return fields;
    }

    private static void addFields(Object value, Class<?> type, Map<String, Object> fields) {
        if (type == null) {
            return;
        }
        addFields(value, type.getSuperclass(), fields);
        for (Field field : type.getDeclaredFields()) {
            // Java's own classes, such as Point, show only their public fields.
            boolean isOpen = type.getClassLoader() != null || Modifier.isPublic(field.getModifiers());
            if (isOpen && !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                try {
                    field.setAccessible(true);
                    fields.put(field.getName(), field.get(value));
                } catch (IllegalAccessException | RuntimeException closed) {
                    fields.put(field.getName(), null);
                }
            }
        }
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            boolean isPlain = ' ' <= c && c <= '~' && c != '"' && c != '\\';
            quoted.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return quoted.append('"').toString();
    }
}
