// The Java driver of a function task. It follows the submission's text, and gives each argument
// whichever type the method declares: an array or a List, an int or a long.
final class HardcaseDriver {
    private static java.lang.String line;
    private static int at;

    public static void main(java.lang.String[] unused) throws java.lang.Throwable {
        line = java.nio.file.Files.readAllLines(java.nio.file.Paths.get("calls.jsonl")).get(1);
        java.lang.StringBuilder json = new java.lang.StringBuilder();
        try {
            if ($is_class == 1) drive(json);
            else call(json);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        java.nio.file.Files.write(java.nio.file.Paths.get("returned.jsonl"), java.util.Collections.singletonList(json));
        java.lang.System.exit(0);
    }

    private static void call(java.lang.StringBuilder json) throws java.lang.Exception {
        java.lang.reflect.Method method = find();
        java.lang.Object[] arguments = readArguments(method);
        boolean isStatic = java.lang.reflect.Modifier.isStatic(method.getModifiers());
        java.lang.Object value = method.invoke(isStatic ? null : make(method.getDeclaringClass()), arguments);
        write($changes < 0 ? value : arguments[$changes], json);
    }

    /** Make an object of the submission's class, and call the methods that the test lists. */
    private static void drive(java.lang.StringBuilder json) throws java.lang.Exception {
        java.lang.Class<?> kind = java.lang.Class.forName(HardcaseDriver.class.getName().replace("HardcaseDriver", "$function"));
        at = 1;
        java.lang.String[] names = (java.lang.String[]) read(java.lang.String[].class);
        at = line.indexOf('[', at) + 1;
        java.lang.reflect.Constructor<?> constructor = fitting(kind.getDeclaredConstructors(), kind.getName());
        java.lang.Object object = constructor.newInstance(readArguments(constructor));
        java.util.Map<java.lang.String, java.lang.reflect.Method> methods = new java.util.HashMap<>();
        json.append("[null");
        for (int i = 1; i < names.length; i++) {
            if (!methods.containsKey(names[i])) methods.put(names[i], fitting(kind.getDeclaredMethods(), names[i]));
            java.lang.reflect.Method method = methods.get(names[i]);
            write(method.invoke(object, readArguments(method)), json.append(", "));
        }
        json.append(']');
    }

    /** Of those with this name, one that takes as many arguments as come next. A public one comes first. */
    private static <T extends java.lang.reflect.Executable> T fitting(T[] all, java.lang.String name) throws java.lang.Exception {
        int start = at, count = ((java.lang.Object[]) read(java.lang.Object[].class)).length;
        at = start;
        T best = null;
        for (T each : all) {
            boolean fits = each.getName().equals(name) && each.getParameterCount() == count;
            if (fits && (best == null || java.lang.reflect.Modifier.isPublic(each.getModifiers()))) best = each;
        }
        if (best == null) throw new java.lang.NoSuchMethodError("the submission does not define " + name + ", with " + count + " parameters");
        best.setAccessible(true);
        return best;
    }

    private static java.lang.Object[] readArguments(java.lang.reflect.Executable callee) throws java.lang.Exception {
        java.lang.reflect.Type[] types = callee.getGenericParameterTypes();
        java.lang.Object[] arguments = new java.lang.Object[types.length];
        at = line.indexOf('[', at) + 1;
        for (int i = 0; i < types.length; i++) arguments[i] = read(types[i]);
        at++;
        return arguments;
    }

    private static java.lang.Object make(java.lang.Class<?> kind) throws java.lang.Exception {
        java.lang.reflect.Constructor<?> make = kind.getDeclaredConstructor();
        make.setAccessible(true);
        return make.newInstance();
    }

    /** A node's field for its value, and then those for other nodes. */
    private static java.lang.reflect.Field[] nodeFields(java.lang.Class<?> kind) throws java.lang.Exception {
        java.lang.String[] names = (kind.getName().endsWith("ListNode") ? "val next" : "val left right").split(" ");
        java.lang.reflect.Field[] fields = new java.lang.reflect.Field[names.length];
        for (int i = 0; i < names.length; i++) (fields[i] = kind.getDeclaredField(names[i])).setAccessible(true);
        return fields;
    }

    private static boolean isNode(java.lang.Class<?> kind) {
        return kind.getName().endsWith("ListNode") || kind.getName().endsWith("TreeNode");
    }

    private static java.lang.Object readNodes(java.lang.Class<?> kind) throws java.lang.Exception {
        java.lang.reflect.Field[] fields = nodeFields(kind);
        java.lang.reflect.Constructor<?> make = kind.getDeclaredConstructor(int.class);
        make.setAccessible(true);
        java.util.ArrayList<java.lang.Object> nodes = new java.util.ArrayList<>();
        for (java.lang.Integer value : (java.lang.Integer[]) readList(java.lang.Integer[].class))
            nodes.add(value == null ? null : make.newInstance(value));
        int child = 1;
        for (java.lang.Object node : nodes)
            for (int i = 1; node != null && i < fields.length && child < nodes.size(); i++) fields[i].set(node, nodes.get(child++));
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private static void writeNodes(java.lang.Object first, java.lang.StringBuilder json) throws java.lang.Exception {
        java.lang.reflect.Field[] fields = nodeFields(first.getClass());
        java.util.ArrayList<java.lang.Object> nodes = new java.util.ArrayList<>(java.util.Collections.singletonList(first));
        for (int done = 0; done < nodes.size(); done++) {
            java.lang.Object node = nodes.get(done);
            if (done >> 22 > 0) {
                json.append("{\"object\": \"<Cycle object>\"}");
                return;
            }
            for (int i = 1; node != null && i < fields.length; i++) nodes.add(fields[i].get(node));
        }
        while (nodes.get(nodes.size() - 1) == null) nodes.remove(nodes.size() - 1);
        for (int i = 0; i < nodes.size(); i++) if (nodes.get(i) != null) nodes.set(i, fields[0].get(nodes.get(i)));
        write(nodes, json);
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
        if (type instanceof java.lang.reflect.WildcardType) type = ((java.lang.reflect.WildcardType) type).getUpperBounds()[0];
        boolean wantsNodes = type instanceof java.lang.Class && isNode((java.lang.Class<?>) type);
        if (line.charAt(at) == '[') return wantsNodes ? readNodes((java.lang.Class<?>) type) : readList(type);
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
        if (type == double.class || type == java.lang.Double.class || !token.matches("-?[0-9]+")) return java.lang.Double.valueOf(token);
        long whole = java.lang.Long.parseLong(token);
        return whole == (int) whole ? (java.lang.Object) (int) whole : (java.lang.Object) whole;
    }

    private static java.lang.Object readList(java.lang.reflect.Type type) throws java.lang.Exception {
        java.lang.reflect.Type item = java.lang.Object.class;
        java.lang.Class<?> component = rawClass(type).getComponentType();
        if (type instanceof java.lang.reflect.GenericArrayType) item = ((java.lang.reflect.GenericArrayType) type).getGenericComponentType();
        else if (component != null) item = component;
        else if (type instanceof java.lang.reflect.ParameterizedType) item = ((java.lang.reflect.ParameterizedType) type).getActualTypeArguments()[0];
        java.util.ArrayList<java.lang.Object> items = new java.util.ArrayList<>();
        for (at++; line.charAt(at) != ']';) items.add(read(item));
        at++;
        if (component == null && rawClass(type).isInstance(items)) return items;
        if (component == null && rawClass(type).isAssignableFrom(java.util.LinkedList.class)) return new java.util.LinkedList<>(items);
        if (component == null) throw new java.lang.IllegalArgumentException("a list cannot be passed as " + type.getTypeName());
        java.lang.Object array = java.lang.reflect.Array.newInstance(component, items.size());
        for (int i = 0; i < items.size(); i++) java.lang.reflect.Array.set(array, i, items.get(i));
        return array;
    }

    private static java.lang.Class<?> rawClass(java.lang.reflect.Type type) {
        if (type instanceof java.lang.reflect.ParameterizedType) return rawClass(((java.lang.reflect.ParameterizedType) type).getRawType());
        if (!(type instanceof java.lang.reflect.GenericArrayType)) return type instanceof java.lang.Class ? (java.lang.Class<?>) type : java.lang.Object.class;
        return java.lang.reflect.Array.newInstance(rawClass(((java.lang.reflect.GenericArrayType) type).getGenericComponentType()), 0).getClass();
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

    private static void write(java.lang.Object value, java.lang.StringBuilder json) throws java.lang.Exception {
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (value == null || value instanceof java.lang.Number || value instanceof java.lang.Boolean) {
            json.append(value);
        } else if (value.getClass().isArray()) {
            json.append('[');
            for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++)
                write(java.lang.reflect.Array.get(value, i), json.append(i > 0 ? ", " : ""));
            json.append(']');
        } else if (isNode(value.getClass())) {
            writeNodes(value, json);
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
