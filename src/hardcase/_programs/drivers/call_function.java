// The Java driver of a function task. It follows the submission's text, and gives each argument
// whichever type the method declares: an array or a List, an int or a long.
final class HardcaseDriver {
    private static java.lang.String line;
    private static int at = 1;

    public static void main(java.lang.String[] unused) throws java.lang.Throwable {
        line = java.nio.file.Files.readAllLines(java.nio.file.Paths.get("calls.jsonl")).get(1);
        java.lang.reflect.Method method = find();
        java.lang.reflect.Type[] types = method.getGenericParameterTypes();
        java.lang.Object[] arguments = new java.lang.Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = read(types[i]);
        java.lang.StringBuilder json = new java.lang.StringBuilder();
        try {
            java.lang.Object receiver = null;
            if (!java.lang.reflect.Modifier.isStatic(method.getModifiers())) {
                java.lang.reflect.Constructor<?> make = method.getDeclaringClass().getDeclaredConstructor();
                make.setAccessible(true);
                receiver = make.newInstance();
            }
            write(method.invoke(receiver, arguments), json);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        java.nio.file.Files.write(java.nio.file.Paths.get("returned.jsonl"), java.util.Collections.singletonList(json));
        java.lang.System.exit(0);
    }

    /** The method of Solution, or else of any other class that the submission has. */
    private static java.lang.reflect.Method find() throws java.lang.Exception {
        java.lang.String prefix = HardcaseDriver.class.getName().replace("HardcaseDriver", "");
        java.util.List<java.lang.String> files = new java.util.ArrayList<>(java.util.Arrays.asList(
            new java.io.File(java.lang.System.getProperty("java.class.path"), prefix.replace('.', '/')).list()));
        java.util.Collections.sort(files);
        if (files.remove("Solution.class")) files.add(0, "Solution.class");
        java.lang.reflect.Method best = null;
        for (java.lang.String file : files) {
            if (best != null || !file.endsWith(".class") || file.startsWith("HardcaseDriver")) continue;
            java.lang.Class<?> holder = java.lang.Class.forName(
                prefix + file.substring(0, file.length() - 6), false, HardcaseDriver.class.getClassLoader());
            for (java.lang.reflect.Method method : holder.getDeclaredMethods()) {
                boolean fits = method.getName().equals("$function") && method.getParameterCount() == $parameter_count;
                if (fits && (best == null || java.lang.reflect.Modifier.isPublic(method.getModifiers()))) best = method;
            }
        }
        if (best == null) throw new java.lang.NoSuchMethodError("the submission does not define $function, with $parameter_count parameters");
        best.setAccessible(true);
        return best;
    }

    private static java.lang.Object read(java.lang.reflect.Type type) throws java.lang.Exception {
        while (line.charAt(at) == ' ' || line.charAt(at) == ',') at++;
        if (line.charAt(at) == '[') return readList(type);
        if (line.charAt(at) == '"') {
            java.lang.String text = readString();
            if (type == char.class || type == java.lang.Character.class) return text.charAt(0);
            return type == char[].class ? text.toCharArray() : text;
        }
        int start = at;
        while (",]".indexOf(line.charAt(at)) < 0) at++;
        java.lang.String token = line.substring(start, at);
        if (token.equals("null")) return null;
        if (token.equals("true") || token.equals("false")) return token.equals("true");
        if (type == int.class || type == java.lang.Integer.class) return java.lang.Integer.valueOf(token);
        if (type == long.class || type == java.lang.Long.class) return java.lang.Long.valueOf(token);
        if (type == float.class || type == java.lang.Float.class) return java.lang.Float.valueOf(token);
        return java.lang.Double.valueOf(token);
    }

    private static java.lang.Object readList(java.lang.reflect.Type type) throws java.lang.Exception {
        java.lang.Class<?> component = type instanceof java.lang.Class ? ((java.lang.Class<?>) type).getComponentType() : null;
        if (component == null && !(type instanceof java.lang.reflect.ParameterizedType))
            throw new java.lang.IllegalArgumentException("a list cannot be passed as " + type.getTypeName());
        java.lang.reflect.Type item = component != null ? component : ((java.lang.reflect.ParameterizedType) type).getActualTypeArguments()[0];
        java.util.ArrayList<java.lang.Object> items = new java.util.ArrayList<>();
        for (at++; line.charAt(at) != ']';) items.add(read(item));
        at++;
        if (component == null) return items;
        java.lang.Object array = java.lang.reflect.Array.newInstance(component, items.size());
        for (int i = 0; i < items.size(); i++) java.lang.reflect.Array.set(array, i, items.get(i));
        return array;
    }

    private static java.lang.String readString() {
        java.lang.StringBuilder text = new java.lang.StringBuilder();
        for (at++; line.charAt(at) != '"'; at++) {
            char next = line.charAt(at);
            if (next == '\\' && line.charAt(++at) == 'u') {
                next = (char) java.lang.Integer.parseInt(line.substring(at + 1, at + 5), 16);
                at += 4;
            } else if (next == '\\') {
                next = "\b\f\n\r\t\"\\".charAt("bfnrt\"\\".indexOf(line.charAt(at)));
            }
            text.append(next);
        }
        at++;
        return text.toString();
    }

    private static void write(java.lang.Object value, java.lang.StringBuilder json) {
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (value == null || value instanceof java.lang.Number || value instanceof java.lang.Boolean) {
            json.append(value);
        } else if (value.getClass().isArray()) {
            json.append('[');
            for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++)
                write(java.lang.reflect.Array.get(value, i), json.append(i > 0 ? ", " : ""));
            json.append(']');
        } else if (value instanceof java.lang.CharSequence || value instanceof java.lang.Character) {
            json.append('"');
            for (char next : value.toString().toCharArray()) {
                boolean plain = next >= ' ' && next <= '~' && next != '"' && next != '\\';
                if (plain) json.append(next);
                else json.append('\\').append('u').append(java.lang.Integer.toHexString(0x10000 | next).substring(1));
            }
            json.append('"');
        } else {
            json.append("{\"object\": \"<").append(value.getClass().getSimpleName()).append(" object>\"}");
        }
    }
}
