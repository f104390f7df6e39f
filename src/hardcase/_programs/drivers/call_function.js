// The JavaScript driver of a function task. It follows the submission's text, to see its names.
;(async (hardcaseFunction) => {
    // A submission with `import` or `export` is an ES module, which has no `require` or `module`.
    const files = typeof require === "function" ? require("fs") : await import("fs");
    const readers = {
        tuple: (items) => items,
        set: (items) => new Set(items),
        dict: (pairs) => Object.fromEntries(pairs),
        int: (hex) => (hex[0] === "-" ? -BigInt(hex.slice(1)) : BigInt(hex)),
        digits: BigInt,
    };
    // JSON.parse would round an integer beyond 2^53, which is passed as a BigInt instead.
    const line = files.readFileSync("calls.jsonl", "utf8").split("\n")[1].replace(
        /"(?:[^"\\]+|\\.)*"|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g,
        (token) => (/^-?\d+$$/.test(token) && !Number.isSafeInteger(+token) ? `{"digits": "$${token}"}` : token),
    );
    const untagged = (_, value) => {
        if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
        const [[tag, content]] = Object.entries(value);
        return readers[tag](content);
    };
    const text = (value) => {
        if (value === undefined || value === null) return "null";
        if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
        if (typeof value === "string") return JSON.stringify(value);
        if (Array.isArray(value) || ArrayBuffer.isView(value)) return "[" + Array.from(value, text).join(", ") + "]";
        if (value instanceof Set) return '{"set": ' + text([...value]) + "}";
        if (value instanceof Map) return '{"dict": ' + text([...value]) + "}";
        if (Object.prototype.toString.call(value) === "[object Object]") return '{"dict": ' + text(Object.entries(value)) + "}";
        return '{"object": ' + JSON.stringify(Object.prototype.toString.call(value)) + "}";
    };
    // By function, the types of its parameters and then the one that it returns.
    const types = $types;
    const links = { ListNode: ["next"], TreeNode: ["left", "right"] };
    const withNodes = (convert, [name, ...inner], value) => {
        if (name in links) return convert(name, value);
        if (!String(inner).includes("Node") || value === null || typeof value !== "object") return value;
        if (name === "optional") return withNodes(convert, inner[0], value);
        if (Array.isArray(value)) return value.map((item, at) => withNodes(convert, inner[at % inner.length], item));
        const pairs = value instanceof Map ? [...value] : Object.entries(value);
        return Object.fromEntries(pairs.map(([key, item]) => [key, withNodes(convert, inner.at(-1), item)]));
    };
    const built = (name, values) => {
        const nodes = values.map((value) => (value === null ? null : new (name === "ListNode" ? ListNode : TreeNode)(value)));
        let child = 1;
        for (const node of nodes) for (const link of node ? links[name] : []) node[link] = nodes[child++] ?? null;
        return nodes[0] ?? null;
    };
    const listed = (name, first) => {
        const nodes = [first];
        for (const node of nodes) {
            if (nodes.length >> 22) return new (class Cycle { get [Symbol.toStringTag]() { return "Cycle"; } })();
            if (node === null || node === undefined) continue;
            if (typeof node !== "object" || !("val" in node)) return Array.isArray(first) ? [first] : first;
            for (const link of links[name]) nodes.push(node[link]);
        }
        while (nodes.length && !nodes.at(-1)) nodes.pop();
        return nodes.map((node) => (node ? node.val : null));
    };
    const given = (name, values) => values.map((value, at) => withNodes(built, types[name][at], value));
    const call = async (values) => {
        const passed = given("$function", values), value = await hardcaseFunction(...passed);
        return text(withNodes(listed, types.$function.at($changes), $changes < 0 ? value : passed[$changes]));
    };
    const drive = ([names, lists]) => {
        const object = new hardcaseFunction(...given("$function", lists[0]));
        const answers = names.slice(1).map((name, at) => {
            const value = object[name](...given(name, lists[at + 1])), returns = types[name].at(-1);
            return ", " + text(returns[0] === "None" ? null : withNodes(listed, returns, value));
        });
        return "[null" + answers.join("") + "]";
    };
    if (typeof hardcaseFunction !== "function") throw new ReferenceError("the submission does not define $function");
    files.writeFileSync("returned.jsonl", (await ($is_class ? drive : call)(JSON.parse(line, untagged))) + "\n");
    process.exit(0);
})(
    typeof Solution === "function" && Solution.$function ? Solution.$function.bind(Solution)
    : typeof Solution === "function" && Solution.prototype.$function ? (...given) => new Solution().$function(...given)
    : typeof $function === "function" ? $function
    : typeof module === "object" && (module.exports.$function || module.exports)
);
