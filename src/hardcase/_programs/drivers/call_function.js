// The JavaScript driver of a function task. It follows the submission's text, to see its names.
;{
    // The queues that LeetCode gives a solution without an import. One's own of these names win.
    class Container {
        size() { return this.items.length - this.first; }
        isEmpty() { return !this.size(); }
        front() { return this.size() ? this.items[this.first] : null; }
        clear() { this.items = []; this.first = 0; }
        push(item) { return this.enqueue(item); }
        pop() { return this.dequeue(); }
        contains(test) { return this.toArray().some(typeof test === "function" ? test : (item) => item === test); }
        static fromArray(items, order) { return order || this !== Queue ? new this(order, items) : new this(items); }
    }
    class Queue extends Container {
        constructor(items = []) { super(); this.items = items; this.first = 0; }
        enqueue(item) { this.items.push(item); return this; }
        dequeue() { return this.size() ? this.items[this.first++] : null; }
        back() { return this.size() ? this.items.at(-1) : null; }
        toArray() { return this.items.slice(this.first); }
        clone() { return new Queue(this.toArray()); }
    }
    class PriorityQueue extends Container {
        constructor(compare, items = []) {
            super();
            if (typeof compare !== "function") throw new TypeError("a PriorityQueue needs a function that compares");
            this.compare = compare;
            this.clear();
            for (const item of items) this.enqueue(item);
        }
        enqueue(item) {
            const heap = this.items;
            let at = heap.length;
            for (; at && this.compare(heap[(at - 1) >> 1], item) > 0; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
            heap[at] = item;
            return this;
        }
        dequeue() {
            const heap = this.items, front = this.front(), item = heap.pop();
            let at = 0;
            for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
                if (child + 1 < heap.length && this.compare(heap[child], heap[child + 1]) > 0) child++;
                if (!(this.compare(item, heap[child]) > 0)) break;
                heap[at] = heap[child];
            }
            if (heap.length) heap[at] = item;
            return front;
        }
        back() { return this.size() ? this.items.reduce((a, b) => (this.compare(b, a) > 0 ? b : a)) : null; }
        remove(test) {
            const all = this.toArray();
            this.items = all.filter((item) => !test(item));
            return all.filter((item) => test(item));
        }
        toArray() { return [...this.items].sort((a, b) => (this.compare(a, b) > 0) - (this.compare(b, a) > 0)); }
        *[Symbol.iterator]() { while (this.size()) yield this.dequeue(); }
    }
    const ordered = (sign) => class extends PriorityQueue {
        constructor(order, items) {
            const key = order ?? ((item) => item);
            super(order?.compare ?? ((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b)))), items);
        }
    };
    const queues = { Queue, PriorityQueue, MinPriorityQueue: ordered(1), MaxPriorityQueue: ordered(-1) };
    for (const name in queues) globalThis[name] ??= queues[name];
}
(async (hardcaseFunction) => {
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
