import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Calls the methods of a student's class as the rules ask: {@code ClassAdapter CLASS}. */
public final class ClassAdapter extends TestgameAdapterBase {
    public static void main(String[] arguments) {
        new ClassAdapter().run(arguments);
    }

    @Override
    void play(String[] arguments) throws Exception {
        Class<?> entry = Class.forName(arguments[0]);
        Map<Object, Object> objects = new HashMap<>();
        for (String line; (line = requests.readLine()) != null; replies.flush()) {
            Map<?, ?> request = (Map<?, ?>) AdapterJson.read(line);
            Map<?, ?> call = (Map<?, ?>) request.get("call");
            if (call != null && call.get("method") == null) {
                objects.put(which(call), construct(entry, call.get("args")));
                continue;
            }
            if (objects.isEmpty()) {
                objects.put(0L, construct(entry, null));
            }
            if (call == null) {
                replies.println("ready");
            } else if (Boolean.TRUE.equals(request.get("answer"))) {
                replies.println(answer(objects.get(which(call)), call));
            } else {
                invoke(objects.get(which(call)), call);
            }
        }
    }

    private static Object which(Map<?, ?> call) {
        return call.get("object") == null ? (Object) 0L : call.get("object");
    }

    private static String answer(Object bot, Map<?, ?> call) throws Exception {
        try {
            return "{\"value\":" + AdapterJson.write(invoke(bot, call)) + "}";
        } catch (InvocationTargetException thrownByEntry) {
            Throwable cause = thrownByEntry.getCause();
            if (cause instanceof OutOfMemoryError) {
                throw thrownByEntry;
            }
            cause.printStackTrace();
            return "{\"error\":" + AdapterJson.write("threw " + cause.getClass().getSimpleName()) + "}";
        }
    }

    private static Object invoke(Object bot, Map<?, ?> call) throws Exception {
        List<?> args = listed(call.get("args"));
        for (Method method : bot.getClass().getMethods()) {
            if (method.getName().equals(call.get("method")) && method.getParameterCount() == args.size()) {
                method.setAccessible(true);
                return method.invoke(bot, converted(method, args));
            }
        }
        throw new NoSuchMethodException("public " + call.get("method") + " with " + args.size() + " arguments");
    }

    private static Object construct(Class<?> type, Object given) throws Exception {
        List<?> args = listed(given);
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == args.size()) {
                constructor.setAccessible(true);
                return constructor.newInstance(converted(constructor, args));
            }
        }
        throw new NoSuchMethodException("a constructor of " + type.getName() + " with " + args.size() + " arguments");
    }

    private static List<?> listed(Object args) {
        return args == null ? java.util.Collections.emptyList() : (List<?>) args;
    }

    private static Object[] converted(Executable target, List<?> args) throws Exception {
        Object[] values = new Object[args.size()];
        for (int at = 0; at < values.length; at++) {
            values[at] = convert(args.get(at), target.getParameterTypes()[at]);
        }
        return values;
    }

    /** A list becomes an array, or else the arguments of the wanted class's constructor. */
    private static Object convert(Object value, Class<?> type) throws Exception {
        if (value == null || type.isInstance(value)) {
            return value;
        } else if (type.isArray()) {
            List<?> items = (List<?>) value;
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int at = 0; at < items.size(); at++) {
                Array.set(array, at, convert(items.get(at), type.getComponentType()));
            }
            return array;
        } else if (type.isEnum()) {
            return type.getField((String) value).get(null);
        } else if (value instanceof List) {
            return construct(type, value);
        } else if (type == int.class || type == Integer.class) {
            return ((Number) value).intValue();
        } else if (type == char.class) {
            return ((String) value).charAt(0);
        }
        return value;
    }
}
