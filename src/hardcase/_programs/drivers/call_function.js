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
    if (typeof hardcaseFunction !== "function") throw new ReferenceError("the submission does not define $function");
    files.writeFileSync("returned.jsonl", text(await hardcaseFunction(...JSON.parse(line, untagged))) + "\n");
    process.exit(0);
})(
    typeof Solution === "function" && Solution.$function ? Solution.$function.bind(Solution)
    : typeof Solution === "function" && Solution.prototype.$function ? (...given) => new Solution().$function(...given)
    : typeof $function === "function" ? $function
    : typeof module === "object" && (module.exports.$function || module.exports)
);
