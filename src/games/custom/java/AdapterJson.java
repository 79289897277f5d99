import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the JSON that testgame writes, which has no spaces. The JDK has no reader of its own. */
final class AdapterJson {
    private final String text;
    private int at;

    private AdapterJson(String text) {
        this.text = text;
    }

    static Object read(String text) {
        return new AdapterJson(text).value();
    }

    private boolean skips(char expected) {
        boolean isThere = text.charAt(at) == expected;
        at += isThere ? 1 : 0;
        return isThere;
    }

    private Object value() {
        if (skips('"')) {
            return restOfString();
        } else if (skips('[')) {
            List<Object> items = new ArrayList<>();
            for (; !skips(']'); skips(',')) {
                items.add(value());
            }
            return items;
        } else if (skips('{')) {
            Map<Object, Object> fields = new HashMap<>();
            for (; !skips('}'); skips(',')) {
                Object key = value();
                skips(':');
                fields.put(key, value());
            }
            return fields;
        }
        int start = at;
        while (",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (Character.isLetter(word.charAt(0))) {
            return word.equals("null") ? null : Boolean.valueOf(word);
        }
        return word.matches("-?[0-9]+") ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
    }

    private String restOfString() {
        StringBuilder read = new StringBuilder();
        while (!skips('"')) {
            if (!skips('\\')) {
                read.append(text.charAt(at++));
            } else if (skips('u')) {
                read.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
            } else {
                read.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            }
        }
        return read.toString();
    }
}
