import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Calls the methods of a student's class as the rules ask: {@code TestgameClassAdapter CLASS}.
 *
 * <p>With the team's class path after that, it only makes the calls' arguments, and runs none
 * of the student's code. That shows whether a failure needed the student's code.
 */
public final class TestgameClassAdapter extends TestgameAdapterBase {
    private final Map<Object, Object> objects = new HashMap<>();
    private Class<?> entry;

    public static void main(String[] arguments) {
        new TestgameClassAdapter().run(arguments);
    }

    @Override
    void play(String[] arguments) throws Exception {
        boolean isControl = arguments.length > 1;
        entry = isControl ? withoutRunning(arguments[0], arguments[1]) : Class.forName(arguments[0]);
        for (String line; (line = requests.readLine()) != null; replies.flush()) {
            Map<?, ?> request = (Map<?, ?>) AdapterJson.read(line);
            Map<?, ?> call = (Map<?, ?>) request.get("call");
            if (!isControl) {
                obey(call, Boolean.TRUE.equals(request.get("answer")));
            } else if (call != null && entry != null) {
                makeArguments(call);
            }
            if (call == null) {
                replies.println("ready");
            }
        }
    }

    private void obey(Map<?, ?> call, boolean wantsAnswer) throws Exception {
        Object which = call == null || call.get("object") == null ? (Object) 0L : call.get("object");
        if (call != null && call.get("method") == null) {
            objects.put(which, AdapterArguments.ANY_CLASS.construct(entry, argumentsOf(call)));
            return;
        }
        if (objects.isEmpty()) {
            objects.put(0L, AdapterArguments.ANY_CLASS.construct(entry, Collections.emptyList()));
        }
        if (wantsAnswer) {
            replies.println(answer(objects.get(which), call));
        } else if (call != null) {
            invoke(objects.get(which), call);
        }
    }

    private String answer(Object bot, Map<?, ?> call) throws Exception {
        try {
            return "{\"value\":" + AdapterReply.write(invoke(bot, call)) + "}";
        } catch (InvocationTargetException thrownByEntry) {
            Throwable cause = thrownByEntry.getCause();
            if (cause instanceof OutOfMemoryError) {
                throw thrownByEntry;
            }
            printBotsFrames(cause);
            return "{\"error\":" + AdapterReply.write("threw " + cause.getClass().getSimpleName()) + "}";
        }
    }

    private Object invoke(Object bot, Map<?, ?> call) throws Exception {
        List<Method> methods = methodsOf(entry, call);
        List<Executable> declared = new ArrayList<>();
        addCoursesMethods(entry, call, declared);
        // A team's helper may share the name, so what the course has declared is tried first.
        methods.sort(Comparator.comparing(method -> declared.stream()
                .noneMatch(one -> Arrays.equals(one.getParameterTypes(), method.getParameterTypes()))));
        String wanted = "public method " + call.get("method") + " of " + entry.getName();
        AdapterArguments.Fit<Method> fit = AdapterArguments.ANY_CLASS.fit(methods, argumentsOf(call), wanted);
        return fit.target.invoke(bot, fit.values);
    }

    private static List<Method> methodsOf(Class<?> type, Map<?, ?> call) {
        List<Method> methods = new ArrayList<>(Arrays.asList(type.getMethods()));
        methods.removeIf(method -> !method.getName().equals(call.get("method")));
        AdapterArguments.putInOrder(methods);
        return methods;
    }

    private static List<?> argumentsOf(Map<?, ?> call) {
        return call.get("args") == null ? Collections.emptyList() : (List<?>) call.get("args");
    }

    /** Loads the class without running it. Gives null if it cannot be loaded, which is its team's doing. */
    private static Class<?> withoutRunning(String name, String teamsPath) throws Exception {
        List<URL> places = new ArrayList<>();
        for (String place : teamsPath.split(File.pathSeparator)) {
            places.add(new File(place).toURI().toURL());
        }
        try {
            Class<?> type = Class.forName(name, false, new URLClassLoader(places.toArray(new URL[0])));
            type.getMethods();
            type.getDeclaredConstructors();
            return type;
        } catch (ClassNotFoundException | LinkageError | SecurityException teamsOwn) {
            return null;
        }
    }

    /** Throws if the arguments do not fit what the course itself has declared. */
    private void makeArguments(Map<?, ?> call) throws Exception {
        List<Executable> targets = new ArrayList<>();
        if (call.get("method") != null) {
            addCoursesMethods(entry, call, targets);
        }
        boolean isTheCourses = !targets.isEmpty();
        if (call.get("method") == null) {
            for (Constructor<?> constructor : entry.getDeclaredConstructors()) {
                targets.add(constructor);
            }
        } else if (!isTheCourses) {
            targets.addAll(methodsOf(entry, call));
        }
        try {
            AdapterArguments.COURSES_CLASSES.fit(targets, argumentsOf(call), "method " + call.get("method"));
        } catch (LinkageError | TypeNotPresentException teamsOwn) {
            // A class that one of the team's methods mentions is missing.
            return;
        } catch (AdapterArguments.Mismatch mismatch) {
            if (isTheCourses || mismatch.isWithinCoursesClass) {
                throw mismatch;
            }
        }
    }

    private static void addCoursesMethods(Class<?> type, Map<?, ?> call, List<Executable> found) {
        if (type != null && AdapterArguments.isTheCourses(type)) {
            found.addAll(methodsOf(type, call));
        } else if (type != null) {
            addCoursesMethods(type.getSuperclass(), call, found);
            for (Class<?> implemented : type.getInterfaces()) {
                addCoursesMethods(implemented, call, found);
            }
        }
    }
}
