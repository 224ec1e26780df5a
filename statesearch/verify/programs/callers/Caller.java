// Calls a pasted Java or Kotlin class, once for each line of standard input.
// See solution.py for the files and the tokens.
package statesearch;

import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

public class Caller {
    static Iterator<String> tokens;

    public static void main(String[] args) throws Throwable {
        PrintStream reply = new PrintStream(new FileOutputStream(args[1], true), true);
        reply.println("ready");
        Constructor<?> fresh = Class.forName("Solution").getDeclaredConstructor();
        fresh.setAccessible(true);
        while (System.in.read() >= 0) {
            tokens = Arrays.asList(new String(Files.readAllBytes(Paths.get(args[0]))).split(" ")).iterator();
            Object[] values = new Object[count("[")];
            Method method = Arrays.stream(fresh.getDeclaringClass().getDeclaredMethods())
                .filter(each -> each.getName().equals(args[2]) && each.getParameterCount() == values.length)
                .max(Comparator.comparing(each -> Modifier.isPublic(each.getModifiers()))).get();
            method.setAccessible(true);
            try {
                for (int i = 0; i < values.length; i++) values[i] = read(method.getGenericParameterTypes()[i]);
                reply.println(json(method.invoke(fresh.newInstance(), values)));
            } catch (IllegalArgumentException error) {
                reply.println("mismatch");
            } catch (InvocationTargetException error) {
                throw error.getCause();
            }
        }
    }

    static int count(String mark) {
        if (!tokens.next().equals(mark)) throw new IllegalArgumentException();
        return Integer.parseInt(tokens.next());
    }

    static Object read(Type type) throws Exception {
        if (type instanceof WildcardType) return read(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof ParameterizedType) {
            List<Object> list = new ArrayList<>();
            for (int n = count("["); n > 0; n--) list.add(read(((ParameterizedType) type).getActualTypeArguments()[0]));
            return list;
        }
        if (type instanceof Class && ((Class<?>) type).isArray()) {
            Class<?> item = ((Class<?>) type).getComponentType();
            Object array = Array.newInstance(item, count("["));
            for (int i = 0; i < Array.getLength(array); i++) Array.set(array, i, read(item));
            return array;
        }
        switch (type.getTypeName().replace("java.lang.", "").toLowerCase(Locale.ROOT)) {
            case "int": case "integer": return Integer.valueOf(tokens.next());
            case "long": return Long.valueOf(tokens.next());
            case "double": return Double.valueOf(tokens.next());
            case "float": return Float.valueOf(tokens.next());
            case "boolean": return Integer.parseInt(tokens.next()) != 0;
            case "char": case "character": return ((String) read(String.class)).charAt(0);
            case "string":
                byte[] bytes = new byte[count("\"")];
                for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) Integer.parseInt(tokens.next());
                return new String(bytes, "UTF-8");
            default: throw new IllegalArgumentException();
        }
    }

    static String json(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) return "" + value;
        StringJoiner items = new StringJoiner(",", "[", "]"), text = new StringJoiner("", "\"", "\"");
        if (value instanceof Iterable) {
            for (Object item : (Iterable<?>) value) items.add(json(item));
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) items.add(json(Array.get(value, i)));
        } else {
            value.toString().chars().forEach(unit -> text.add(String.format("\\u%04x", unit)));
            return text.toString();
        }
        return items.toString();
    }
}
