# The built-in languages. docs/languages.md explains each key, and how to add or change one.
format: 1

# We cannot run these. Knowing them lets a message name the language, where it would call a
# program a stray file.
other_languages: {
  dart: .dart, elixir: [.ex, .exs], erlang: .erl, fortran: [.f90, .f95], fsharp: .fs, julia: .jl,
  jupyter: .ipynb, lisp: .lisp, nim: .nim, prolog: [.pl, .plg], r: .r, racket: .rkt, scala: .scala,
  scheme: .scm, swift: .swift, visualbasic: .vb, zig: .zig,
}
# Outside a problem package these extensions mostly mean something else, as in go.mod or run.sh.
other_languages_in_packages: {
  ada: [.adb, .ads], algol68: .a68, apl: .apl, bash: [.sh, .bash], cobol: .cob, crystal: .cr,
  forth: [.fth, .4th, .forth, .frt], gerbil: .ss, lisp: [.lisp, .cl], modula2: .mod, objectivec: .m,
  odin: .odin, python2: .py2, simula: .sim, smalltalk: .st, snobol: .sno,
}

languages:
  c:
    name: C
    extensions: [.c]
    tool: [gcc, clang, cc]
    install: gcc (apt install gcc, or xcode-select --install)
    main_function: &main '\bmain\s*\('
    imports: &includes
      - find: '#[ \t]*include[ \t]*"([^"\n]+)'
        files: ["{folder}/{name}", "{root}/{name}"]
        textual: true
      - {find: '#[ \t]*include[ \t]*<([^>\n]+)', files: "{library}/{name}"}
      # As for <testlib.h>. Beside a submission, a math.h must not hide the standard one.
      - find: '#[ \t]*include[ \t]*<(?=\S+\.h)([^>\n]+)'
        files: ["{folder}/{name}", "{root}/{name}"]
        jury_only: true
    define: -D{name}
    hints: &headers
      - when: "fatal error: '?(atcoder/\\w+)"
        say: >-
          <{name}> is part of the AtCoder library: unpack ac-library, and name the folder that holds
          `atcoder` with -I or in HARDCASE_INCLUDE
      - when: "fatal error: (?:(\\S+): No such file|'(\\S+)' file not found)"
        say: "the header {name} was not found: put it beside the source, or name its folder with -I"
    choices:
      # A static program starts in half the time. Before glibc 2.34 it needs all of libpthread.
      link: &static
        - -static -Wl,--whole-archive -lpthread -Wl,--no-whole-archive -fuse-ld=gold -s
        - -static -Wl,--whole-archive -lpthread -Wl,--no-whole-archive
        - -Wl,-stack_size,0x20000000 # macOS ignores a large stack limit
        - ""
      newest: [-std=gnu23, -std=gnu2x, -std=gnu17]
      # From gcc 14 and clang 16 these are errors; a verdict should not depend on that.
      lenient:
        - >-
          -Wno-error=implicit-function-declaration -Wno-error=implicit-int
          -Wno-error=int-conversion -Wno-error=incompatible-pointer-types
        - ""
      # So are these, under other names in clang and gcc. gcc refuses a name that it lacks.
      old_style:
        - >-
          -Wno-unknown-warning-option -Wno-error=return-type -Wno-error=return-mismatch
          -Wno-error=incompatible-function-pointer-types
        - -Wno-error=return-mismatch -Wno-error=declaration-missing-parameter-type
        - ""
    dialects: [-std=gnu17, "{newest}"]
    retries:
      # A static program cannot reach past a global array of 2 GiB.
      # And gold, unlike the usual linker, keeps names such as `_end` for itself.
      - &dynamic {when: "relocation (overflow|truncated)|linker defined", with: {link: ""}}
    build: >-
      {tool} {dialect} -O2 -pipe -pthread -DONLINE_JUDGE {lenient} {old_style}
      -I{entry_folder} {files} -o main {link} -lm
    debug_build: >-
      {tool} {dialect} -g -O1 -pthread -fsanitize=address,undefined -fno-sanitize-recover=all
      -fno-omit-frame-pointer -DONLINE_JUDGE {lenient} {old_style}
      -I{entry_folder} {files} -o main -lm
    run: "{program}/main"
    # The leak checker needs ptrace, and a leak is no fault here.
    environment: &sanitizers
      ASAN_OPTIONS: detect_leaks=0:handle_abort=1:quarantine_size_mb=32:print_legend=0
      UBSAN_OPTIONS: print_stacktrace=1
    self_test: |
      #include <stdio.h>
      int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); }

  cpp:
    name: C++
    aliases: [c++, cxx, cc, g++]
    extensions: [.cpp, .cc, .cxx, .c++, .C]
    tool: [g++, clang++, c++]
    install: g++ (apt install g++, or xcode-select --install)
    also_builds: c
    main_function: *main
    imports: *includes
    define: -D{name}
    hints: *headers
    choices:
      newest: [-std=gnu++23, -std=gnu++2b, -std=gnu++2a, -std=gnu++17]
      link: *static
    # Neither takes all that the other does: C++20 refuses `cin >> text + 1`, or a global `numbers`.
    dialects:
      - flags: -std=gnu++17
        unless: >-
          (?x) <=> | \b (ranges | views) \s* :: | \. (contains | starts_with | ends_with) \s* \(
          | \b (ssize | popcount | countr_zero | bit_width | erase_if | println | format) \s* \(
          | \b (concept \s+ \w+ \s* = | span \s* < | consteval | co_yield)
      - "{newest}"
    retries:
      - *dynamic
      # Older programs have a global `size` or `data`, or call gets.
      - {when: "reference to .* is ambiguous", with: {dialect: -std=gnu++14}}
      - {when: '\bgets\b.* not declared|undeclared identifier .gets\b', with: {dialect: -std=gnu++11}}
    # Which standard headers bring in others differs between libraries, and between their versions.
    jury_flags: >-
      -std=gnu++17 -include algorithm -include array -include climits -include cstdint
      -include cstring -include functional -include limits -include numeric -include tuple
      -include unordered_map -include unordered_set
    build: "{tool} {dialect} -O2 -pipe -pthread -DONLINE_JUDGE {header} -I{entry_folder} {files} -o main {link}"
    debug_build: >-
      {tool} {dialect} -g -O1 -pthread -fsanitize=address,undefined -fno-sanitize-recover=all
      -fno-omit-frame-pointer -DONLINE_JUDGE -D_GLIBCXX_ASSERTIONS -I{entry_folder} {files} -o main
    precompile:
      header: bits/stdc++.h
      build: >-
        {tool} {dialect} -O2 -pipe -pthread -DONLINE_JUDGE -I{entry_folder}
        -x c++-header precompiled.h -o precompiled.h.gch
      # Even precompiled, these rarely used parts would be a third of every build's time.
      prelude: |
        #define _GLIBCXX_FILESYSTEM
        #define _GLIBCXX_REGEX
        #define _GLIBCXX_MEMORY_RESOURCE
        #define _GLIBCXX_FUTURE
        #define _GLIBCXX_THREAD
        #define _GLIBCXX_MUTEX
        #define _GLIBCXX_SHARED_MUTEX
        #define _GLIBCXX_CONDITION_VARIABLE
        #define _GLIBCXX_STOP_TOKEN
        #define _GLIBCXX_BARRIER
        #define _GLIBCXX_LATCH
        #define _GLIBCXX_SEMAPHORE
        #define _GLIBCXX_SYNCSTREAM
        #define _GLIBCXX_STACKTRACE
      unless: >-
        (?x) filesystem | regex | \b (pmr | future | promise | async | latch | barrier) \b | thread
        | mutex | condition_variable | stop_token | semaphore | syncstream | stacktrace
    run: "{program}/main"
    environment: *sanitizers
    out_of_memory: "instance of 'std::bad_alloc'|exception of type std::bad_alloc"
    driver:
      types:
        {int: int, long: long long, float: double, bool: bool, str: "std::string", char: char,
        list: "std::vector<{}>", ListNode: "ListNode*", TreeNode: "TreeNode*", None: void}
      declaration: "{returns} {name}({parameters})"
      template: call_function.cpp
      method: "HARDCASE_METHOD($function, $parameter_types)"
      comment: &comment '"(?:\\.|[^"\\\n])*"(?<!\.h")|//.*|/\*[\s\S]*?\*/'  # or a string
      # Each goes before those above it. #line names no real file, or errors would quote the wrong lines.
      surround:
        - when: '\bListNode\b'
          unless: '\b(struct|class)\s+ListNode\s*\{'
          before: "struct ListNode { int val; ListNode *next; ListNode(int x = 0, ListNode *next = nullptr) : val(x), next(next) {} };\n#line 1 \"submission\"\n"
        - when: '\bTreeNode\b'
          unless: '\b(struct|class)\s+TreeNode\s*\{'
          before: "struct TreeNode { int val; TreeNode *left, *right; TreeNode(int x = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) : val(x), left(left), right(right) {} };\n#line 1 \"submission\"\n"
        # LeetCode gives these to every solution, so many include only some of what they use.
        - when: '\A(?![\s\S]*#\s*include)|\A(?![\s\S]*(std::|bits/stdc))[\s\S]*\bclass\s+Solution\b|\A(?![\s\S]*\bstd\b)[\s\S]*\b(vector|string)\b(?!\.h|>)'
          before: "#include <bits/stdc++.h>\nusing namespace std;\n#line 1 \"submission\"\n"
        - {when: '\bmain\s*\(', before: "#define main hardcase_unused_main\n#line 1 \"submission\"\n"}
        # The driver's headers would not compile after a macro such as `#define int long long`.
        - when: '(?s)\A(?=.*#\s*include).*#\s*define'
          unless: 'bits/stdc|_GLIBCXX|_LIBCPP'
          before: "#include <cstdio>\n#include <cstdlib>\n#include <string>\n#include <tuple>\n#include <vector>\n#line 1 \"submission\"\n"
      receivers: {'\b(class|struct)\s+Solution\s*(final\s*)?[{:]': "(new Solution())->", "": "::"}
    self_test: |
      #include <cstdio>
      int main() {
          int *a = new int[2];
          try { throw std::scanf("%d %d", a, a + 1); }
          catch (int) { std::printf("%d\n", a[0] + a[1]); }
      }

  python:
    name: Python 3
    aliases: [python3, py, py3, cpython]
    extensions: [.py, .py3]
    tool: ["{judge_python}"]
    install: Python 3
    locate: &python
      ask: [-c, "import sys; print(getattr(sys, '_base_executable', sys.executable))"]
    utf8: true
    mains: [__main__.py, main.py]
    imports: &python_imports
      - find: >-
          (?mx) (?:^|[;:]) [ \t]* (?: from [ \t]+ (?P<package> [\w.]+) [ \t]+ )?
          import [ \t]+ (?P<names> \( [^)]* | [\w.,\ \t*]+ )
        files: ["{root}/{name}.py", "{root}/{name}/__init__.py"]
        dotted: true
        skip: "{python_standard_modules}"
    top_level_code: &python_code >-
      (?m)^(?!\s|[#@)\]}]|(?:def|class|async|import|from)\b|\w+ *=[^(\n]*$|["']).
    packages: &python_packages
      tool: [bin/python3, bin/python]
      folders: [lib*/py*/site-packages, lib/python3/dist-packages, local/lib/py*/dist-packages]
      variable: HARDCASE_PACKAGES
      paths: /etc/alternatives # by which Debian's NumPy finds BLAS
    hints: &python_hints
      - when: "(?m)^ModuleNotFoundError: No module named '([\\w.]+)'"
        say: >-
          the module {name} was not found. A submission sees only the packages of an environment that
          you name with --python-env, and the modules beside it or in a folder that you name with -I
    check: &python_check >-
      {tool} -c "import sys; sys.tracebacklimit = 0;
      compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')" {entry}
    run: "{tool} {program}/{entry}"
    warm:
      # The modules to load, where they can be imported. A driver is only compiled.
      start: >-
        {tool} {program}/.driver/warm_python.py
        math cmath collections itertools functools operator heapq bisect array string re random
        typing copy decimal fractions json ast signal threading traceback numpy
        make_calls typed_calls object_server tester
      files: [warm_python.py, call_function.py, run_assertions.py, run_script.py, serve_objects.py]
    environment: &python_environment
      PYTHONHASHSEED: "0"
      PYTHONINTMAXSTRDIGITS: "0"
      PYTHONUTF8: "1"
      PYTHONDONTWRITEBYTECODE: "1"
      PYTHONNOUSERSITE: "1"
      PYTHONPATH: "{program}/.support"
      OPENBLAS_NUM_THREADS: "1" # else NumPy spends CPU time on a thread for each core
    support: &python_support
      sitecustomize.py: |
        import os, site, sys
        # So that importing an installed package fails in the same way on every back end.
        sys.path[:] = [path for path in sys.path if not path.endswith("-packages")]
        for folder in filter(None, os.environ.get("HARDCASE_PACKAGES", "").split(":")):
            site.addsitedir(folder)
        if (3, 12) <= sys.version_info < (3, 14) and sys.implementation.name == "cpython":
            def setrecursionlimit(limit, original=sys.setrecursionlimit):
                original(limit)
                __import__("_c_recursion").lift_limit()
            sys.setrecursionlimit = setrecursionlimit
      _c_recursion.py: |
        """Python 3.12 and 3.13 stop calls that pass through C, as lru_cache's and max's do, at a
        fixed depth that setrecursionlimit does not raise. Here the stack is as large as memory."""
        import sys, threading

        def lift_limit():
            lift_for_this_thread()
            threading.setprofile(as_a_thread_starts)

        def as_a_thread_starts(*event):
            sys.setprofile(None)
            lift_for_this_thread()

        def lift_for_this_thread():
            try:
                import ctypes
            except ImportError:
                return
            address = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
            state = (ctypes.c_int * 16).from_address(address)
            # In PyThreadState, c_recursion_remaining follows py_recursion_limit.
            limit_at = 8 if sys.version_info < (3, 13) else 12
            if state[limit_at] == sys.getrecursionlimit():
                state[limit_at + 1] = 1 << 30
      multiprocessing.py: |
        """Load the real module, and have it fork as before Python 3.14: the newer way needs a
        Unix socket, which the sandbox refuses."""
        import os, sys
        sys.path.remove(os.path.dirname(__file__))
        del sys.modules[__name__]
        import multiprocessing
        sys.path.insert(1, os.path.dirname(__file__))
        if sys.platform == "linux":
            multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")
    paths: ["{home}/lib/python3*", /usr/share/zoneinfo]
    time_factor: 5
    extra_memory: 32
    out_of_memory: '(?m)^MemoryError\b'
    thread_crash: &python_thread '(?m)^(Exception (ignored )?in thread .*|Process \S+:)\nTraceback'
    driver: &python_driver
      types:
        {int: int, long: int, bigint: int, float: float, bool: bool, str: str, list: "list[{}]",
        set: "set[{}]", dict: "dict[{}]", tuple: "tuple[{}]", optional: "{} | None", char: str,
        ListNode: ListNode | None, TreeNode: TreeNode | None, None: None}
      declaration: "def {name}({parameters}) -> {returns}:"
      parameter: "{name}: {type}"
      scripts: true
    self_test: &python_test |
      print(sum(map(int, input().split())))

  pypy:
    name: PyPy 3
    aliases: [pypy3]
    extensions: [.py, .py3]
    tool: [pypy3]
    install: PyPy (apt install pypy3, or brew install pypy3)
    locate: *python
    utf8: true
    mains: [__main__.py, main.py]
    imports: *python_imports
    top_level_code: *python_code
    packages: *python_packages
    hints: *python_hints
    check: *python_check
    run: "{tool} {program}/{entry}"
    environment:
      <<: *python_environment
      PYPY_GC_NURSERY: 1MB # else it follows the processor's cache size
      PYPY_GC_MAX_DELTA: "{quarter_mib}MB"
    support: *python_support
    paths: ["{home}/lib/pypy3*", "{home}/bin/libpypy*", /usr/share/zoneinfo]
    time_factor: 3
    extra_memory: 96
    out_of_memory: '(?m)^MemoryError\b'
    thread_crash: *python_thread
    driver: *python_driver
    self_test: *python_test

  java:
    name: Java
    extensions: [.java]
    tool: [javac]
    install: a JDK (apt install default-jdk-headless, or brew install openjdk)
    locate:
      ask: [-J-XshowSettings:properties, -version]
      find: 'java\.home = (.*)'
      path: "{answer}/bin/javac"
    utf8: true
    starts_from: class
    mains: main.java
    main_function: *main
    imports:
      - find: '(\w+)'
        files: "{folder}/{name}.java"
        defined: '(?:\b(?:class|interface|enum|record)\s+|\bimport\s+javax?\.[\w.]+\.)(\w+)'
        unless: void main
    build: >-
      {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m
      -J-Xmx{heap_mib}m -encoding UTF-8 -proc:none -d . {files}
    products: ["*.class"]
    # A small young generation leaves room for one large array.
    run: >-
      {home}/bin/java -XX:+UseSerialGC -XX:NewRatio=7 -Xms{quarter_mib}m -Xmx{heap_mib}m
      -Xss{stack_kib}k -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xlog:disable
      -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Djava.io.tmpdir={scratch}
      -DONLINE_JUDGE=true -cp {program} {entry}
    paths:
      - "{home}/conf"
      - "{home}/release"
      - /etc/java*
      - /etc/crypto-policies
      - /usr/share/javazi*
      - /usr/bin/java # by which packages' drivers start a second JVM
    time_factor: 2
    extra_memory: 96
    runtime_memory: 56
    out_of_memory: &jvm_memory 'java\.lang\.OutOfMemoryError(?!: unable to create)'
    thread_crash: &jvm_thread 'Exception in thread "|thrown from the UncaughtExceptionHandler'
    driver:
      types:
        {int: int, long: long, float: double, bool: boolean, str: String, char: char, list: "{}[]",
        ListNode: ListNode, TreeNode: TreeNode, None: void, optional: "{}", optional int: Integer,
        optional long: Long, optional float: Double, optional bool: Boolean, optional char: Character}
      declaration: "{returns} {name}({parameters})"
      template: call_function.java
      method: "$function"
      comment: *comment
      surround:
        - unless: '\A(?:[^(]|@\w+\([^)]*\))*?\bclass\s+\w+'
          below: &java_imports '(?:(?:\s|//.*|/\*[\s\S]*?\*/)*+(?:package|import)\s[^;]*;)*'
          before: " class Solution { "
          after: "\n}"
        - below: *java_imports
          before: "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; "
        - when: '\bListNode\b'
          unless: '\bclass\s+ListNode\b'
          after: "\nclass ListNode { int val; ListNode next; ListNode() {} ListNode(int val) { this.val = val; } ListNode(int val, ListNode next) { this.val = val; this.next = next; } }"
        - when: '\bTreeNode\b'
          unless: '\bclass\s+TreeNode\b'
          after: "\nclass TreeNode { int val; TreeNode left, right; TreeNode() {} TreeNode(int val) { this.val = val; } TreeNode(int val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; } }"
        - when: '\bPair\s*<'
          unless: '\b(class|record|interface)\s+Pair\b|\.Pair\b'
          after: "\nclass Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> { Pair(K key, V value) { super(key, value); } }"
      entry: HardcaseDriver
    self_test: |
      public class Main {
          public static void main(String[] arguments) {
              java.util.Scanner in = new java.util.Scanner(System.in);
              System.out.println(in.nextInt() + in.nextInt());
          }
      }

  rust:
    name: Rust
    aliases: [rs]
    extensions: [.rs]
    tool: [rustc]
    install: Rust (apt install rustc, or rustup)
    locate: {ask: [--print, sysroot], path: "{answer}/bin/rustc"}
    utf8: true
    mains: [main.rs, src/main.rs]
    main_function: *main
    imports:
      - find: '\bmod\s+(\w+)\s*;'
        files:
          - "{folder}/{name}.rs"
          - "{folder}/{name}/mod.rs"
          - "{folder}/{stem}/{name}.rs"
          - "{folder}/{stem}/{name}/mod.rs"
    define: --cfg={name}
    choices:
      link: [-C target-feature=+crt-static, ""]
      newest: [--edition=2024, --edition=2021]
    dialects: [--edition=2021, "{newest}"]
    build: "{tool} {dialect} -O -C strip=debuginfo {link} --crate-name main ./{entry} -o main"
    run: "{program}/main"
    out_of_memory: 'memory allocation of \d+ bytes failed'
    thread_crash: '(?m)^thread .* panicked at '
    self_test: |
      fn main() {
          let mut line = String::new();
          std::io::stdin().read_line(&mut line).unwrap();
          println!("{}", line.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
      }

  go:
    name: Go
    aliases: [golang]
    extensions: [.go]
    tool: [go]
    install: Go (apt install golang-go, or brew install go)
    version: [version]
    locate: {ask: [env, GOROOT], path: "{answer}/bin/go"}
    utf8: true
    main_function: *main
    imports: []
    build: "{tool} build -p 2 -ldflags=-s -o main {files}"
    library_cache:
      folder: go-cache
      source: |
        package main
        import (
            _ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io/ioutil"
            _ "log"; _ "math/big"; _ "math/cmplx"; _ "math/rand"; _ "os"; _ "regexp"; _ "sort"
            _ "strconv"; _ "strings"; _ "sync"; _ "time"
        )
        func main() {}
    run: "{program}/main"
    environment:
      GOROOT: "{home}"
      GOCACHE: "{scratch}/go-cache"
      GOPATH: "{scratch}/go"
      GO111MODULE: "off"
      GOTOOLCHAIN: local
      GOENV: "off"
      GO_TELEMETRY_CHILD: "2" # from Go 1.23, else it tries to start an uploader and complains
      CGO_ENABLED: "0"
      GOMAXPROCS: "2"
      GOMEMLIMIT: "{heap_mib}MiB"
    paths: ["{home}/*"]
    runtime_memory: 8
    out_of_memory: "fatal error: runtime: (out of memory|cannot allocate memory)"
    self_test: |
      package main
      import "fmt"
      func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

  javascript:
    name: JavaScript
    aliases: [js, node, nodejs]
    extensions: [.js, .mjs, .cjs]
    tool: [node, nodejs]
    install: Node.js (apt install nodejs, or brew install node)
    locate: {ask: [-p, process.execPath]}
    utf8: true
    mains: [main.js, index.js]
    imports:
      - find: &relative_path '["''](\.\.?/[^"''\n]+)["'']'
        files: ["{folder}/{name}", "{folder}/{name}.js", "{folder}/{name}/index.js"]
    check: "{tool} --check ./{entry}"
    run: >-
      {tool} --stack-size={stack_kib} --max-old-space-size={heap_mib} --max-semi-space-size=4
      --v8-pool-size=2 --require {program}/.support/blocking.cjs {program}/{entry}
    # Node queues what a pipe has no room for, and process.exit() would drop it.
    support:
      blocking.cjs: &blocking if (process.stdout._handle) process.stdout._handle.setBlocking(true);
    environment: &node_environment {OPENSSL_CONF: /dev/null, UV_USE_IO_URING: "0"}
    # Programs start Node again to get a larger stack, and would wait for it for ever.
    child_signals: true
    paths: [/usr/share/nodejs]
    time_factor: 2
    extra_memory: 96
    runtime_memory: 56
    out_of_memory: &node_memory "JavaScript heap out of memory|Array buffer allocation failed|Fatal .* OOM"
    driver:
      types:
        {int: number, long: number, bigint: number, float: number, bool: boolean, str: string,
        list: "Array<{}>", set: "Set<{}>", dict: "Object<{}>", tuple: "[{}]", optional: "?{}",
        char: string, ListNode: ListNode, TreeNode: TreeNode, None: void}
      declaration: "function {name}({parameters})"
      parameter: "{name}"
      template: call_function.js
      method: "$function"
      surround:
        - below: '(#!.*\n)?(\s*["'']use strict["''];)?'
          before: "globalThis.ListNode = function (val = 0, next = null) { this.val = val; this.next = next; }; globalThis.TreeNode = function (val = 0, left = null, right = null) { this.val = val; this.left = left; this.right = right; }; "
    self_test: |
      const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
      console.log(a + b);

  # The languages below are secondary: they give way to those above, and to the user's own.

  kotlin:
    name: Kotlin
    secondary: true
    aliases: kt
    extensions: .kt
    tool: [kotlinc, kotlinc-jvm]
    runs_on: java
    install: Kotlin (sdk install kotlin, brew install kotlin, or conda-forge's kotlin)
    version: -version
    locate:
      ask: [-J-XshowSettings:properties, -J--dry-run]
      find: 'class\.path = (.*)/lib/kotlin-preloader'
      path: "{answer}/bin/kotlinc"
    utf8: true
    starts_from: class
    mains: main.kt
    main_function: *main
    imports: []
    build: >-
      {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m
      -J-Xmx{heap_mib}m -J-Djava.io.tmpdir={scratch} -nowarn -d . {files}
    products: "*.class"
    run: >-
      {runtime_home}/bin/java -XX:+UseSerialGC -XX:NewRatio=7 -Xms{quarter_mib}m -Xmx{heap_mib}m
      -Xss{stack_kib}k -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xlog:disable
      -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Djava.io.tmpdir={scratch}
      -DONLINE_JUDGE=true -cp {program}:{home}/lib/kotlin-stdlib.jar {entry}
    environment: {JAVA_HOME: "{runtime_home}"}
    paths: ["{home}/build.txt", /usr/share/java/kotlin-*]
    time_factor: 2
    extra_memory: 96
    runtime_memory: 56
    out_of_memory: *jvm_memory
    thread_crash: *jvm_thread
    self_test: |
      fun main() = println(readLine()!!.split(" ").map { it.toInt() }.sum())

  csharp:
    name: C#
    secondary: true
    aliases: [cs, dotnet]
    extensions: .cs
    tool: dotnet
    install: the .NET SDK (conda-forge's dotnet-sdk, or brew install dotnet), or use --language mono
    version: --list-sdks
    utf8: true
    main_function: &csharp_main '\bMain\s*\('
    imports: []
    define: -define:{name}
    # The compiler alone takes a second, where `dotnet build` takes many and wants a network.
    build: /bin/sh .support/build.sh {tool} {files}
    products: [main.dll, main.runtimeconfig.json]
    support:
      build.sh: |
        dotnet=$1; shift
        root=$(dirname "$(readlink -f "$dotnet")")
        newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }
        library=$(newest "$root"/packs/Microsoft.NETCore.App.Ref/*/ref/net*)
        printf '/r:"%s"\n' "$library"/*.dll > .support/references
        printf '{"runtimeOptions": {"rollForward": "Major", "framework":
          {"name": "Microsoft.NETCore.App", "version": "%s.0"}}}' "${library##*/net}" > main.runtimeconfig.json
        exec "$dotnet" "$(newest "$root"/sdk/*/Roslyn/bincore/csc.dll)" -nologo -optimize -unsafe \
          -warn:0 -define:ONLINE_JUDGE -out:main.dll @.support/references .support/usings.cs "$@"
      # What a project made by `dotnet new console` has.
      usings.cs: |
        global using System; global using System.Collections.Generic; global using System.IO;
        global using System.Linq; global using System.Threading; global using System.Threading.Tasks;
    run: "{tool} {program}/main.dll"
    # The default collector crashes when it meets a small heap's limit, and so hides the cause.
    choices: {collector: [libclrgc.so, libclrgc.dylib, ""]}
    environment:
      DOTNET_GCName: "{collector}"
      DOTNET_EnableDiagnostics: "0"
      DOTNET_EnableWriteXorExecute: "0" # it needs a memfd
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1"
      DOTNET_PROCESSOR_COUNT: "2"
      DOTNET_gcConcurrent: "0"
      DOTNET_GCgen0size: "400000" # in hexadecimal; else it follows the processor's cache size
      DOTNET_GCHeapHardLimit: "{heap_hex}"
    paths: ["{tool_folder}/host", "{tool_folder}/shared", "{tool_folder}/sdk", "{tool_folder}/packs"]
    time_factor: 2
    extra_memory: 64
    runtime_memory: 32
    out_of_memory: &csharp_memory 'OutOfMemoryException|(?m:^Out of memory\.)'
    error_line: &csharp_error 'Unhandled [Ee]xception[.:]\s+(.*)'
    self_test: &csharp_test |
      class Program {
          static void Main() {
              string[] words = System.Console.ReadLine().Split();
              System.Console.WriteLine(int.Parse(words[0]) + int.Parse(words[1]));
          }
      }

  mono:
    name: C# on Mono
    secondary: true
    extensions: .cs
    tool: mono
    install: Mono (apt install mono-mcs libmono-system-numerics4.0-cil, or brew install mono)
    utf8: true
    main_function: *csharp_main
    imports: []
    define: -define:{name}
    build: >-
      {tool} {home}/lib/mono/4.5/mcs.exe -optimize -unsafe -warn:0 -codepage:utf8
      -define:ONLINE_JUDGE -r:System.Numerics -out:main.exe {files}
    products: main.exe
    run: "{tool} {program}/main.exe"
    environment: {MONO_DISABLE_SHARED_AREA: "1", MONO_GC_PARAMS: "soft-heap-limit={heap_mib}m"}
    paths: ["{home}/lib/mono", "{home}/lib/libmono*", "{home}/lib/libMono*", "{home}/etc/mono", /etc/mono]
    time_factor: 2
    extra_memory: 64
    runtime_memory: 32
    out_of_memory: *csharp_memory
    error_line: *csharp_error
    self_test: *csharp_test

  typescript:
    name: TypeScript
    secondary: true
    aliases: ts
    extensions: .ts
    lookalikes: {.ts: '\A\W*<(\?xml|!DOCTYPE|TS\b)'} # Qt's translations
    tool: tsc
    runs_on: javascript
    install: TypeScript (npm install -g typescript, or apt install node-typescript)
    utf8: true
    mains: [main.ts, index.ts]
    imports:
      - find: *relative_path
        files: ["{folder}/{name}", "{folder}/{name}.ts", "{folder}/{name}/index.ts"]
    build: "{runtime} .support/build.cjs {tool} {files}"
    products: "*.js"
    run: >-
      {runtime} --stack-size={stack_kib} --max-old-space-size={heap_mib} --max-semi-space-size=4
      --v8-pool-size=2 --require {program}/.support/blocking.cjs {program}/{entry_stem}.js
    support:
      blocking.cjs: *blocking
      # Types are not checked: without Node's own declarations, right programs would be refused.
      build.cjs: |
        const fs = require("fs"), path = require("path");
        const [tsc, ...files] = process.argv.slice(2).map((name) => fs.realpathSync(name));
        const ts = require(path.join(tsc, "../../lib", fs.existsSync(path.join(tsc, "../../lib/typescript.js")) ? "typescript.js" : "../package.json"));
        if (!ts.transpileModule) { // from version 7 the compiler is no library
          const flags = "--noCheck --noResolve --pretty false --target es2022 --module commonjs".split(" ");
          process.argv = [process.argv[0], tsc, ...flags, ...files];
          import(tsc);
        } else for (const file of files.filter((name) => !name.endsWith(".d.ts"))) {
          const compilerOptions = { target: "es2022", module: "commonjs", esModuleInterop: true, useDefineForClassFields: false };
          const made = ts.transpileModule(fs.readFileSync(file, "utf8"), { compilerOptions, fileName: file, reportDiagnostics: true });
          const host = { getCurrentDirectory: process.cwd, getCanonicalFileName: String, getNewLine: () => "\n" };
          process.stderr.write(ts.formatDiagnostics(made.diagnostics, host));
          if (made.diagnostics.length) process.exitCode = 1;
          fs.writeFileSync(file.replace(/\.ts$/i, ".js"), made.outputText);
        }
    environment: *node_environment
    child_signals: true
    paths: ["{home}/package.json", "{home}/node_modules", "{home}/../@typescript"]
    time_factor: 2
    extra_memory: 96
    runtime_memory: 56
    out_of_memory: *node_memory
    self_test: |
      const [a, b]: number[] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
      console.log(a + b);

  ruby:
    name: Ruby
    secondary: true
    aliases: rb
    extensions: .rb
    tool: ruby
    install: Ruby (apt install ruby, or brew install ruby)
    locate: {ask: [-e, print RbConfig.ruby]}
    utf8: true
    mains: main.rb
    imports:
      - find: '\brequire_relative[ (]*["'']([^"''\n]+)'
        files: ["{folder}/{name}", "{folder}/{name}.rb"]
    check: "{tool} -c ./{entry}"
    run: "{tool} {program}/{entry}"
    environment: {RUBY_THREAD_VM_STACK_SIZE: "{quarter_mib}000000"}
    paths: ["{home}/lib/ruby", /usr/share/ruby, /usr/share/rubygems]
    time_factor: 5
    extra_memory: 32
    out_of_memory: '\(NoMemoryError\)|failed to allocate memory'
    error_line: '(?m)^\S+:\d+:in .*?: (.* \([\w:]+\))$'
    thread_crash: '(?m)^#<Thread:.* terminated with exception'
    self_test: puts gets.split.sum(&:to_i)

  haskell:
    name: Haskell
    secondary: true
    aliases: [hs, ghc]
    extensions: [.hs, .lhs]
    tool: ghc
    install: GHC (apt install ghc, or ghcup)
    utf8: true
    mains: main.hs
    main_function: '(?m)^(> *)?main\b'
    imports:
      - find: '(?m)^import\s+(?:qualified\s+)?([\w.]+)'
        files: "{root}/{name}.hs"
        dotted: true
    define: -D{name}
    build: "{tool} -O2 -v0 -DONLINE_JUDGE -i{entry_folder} ./{entry} -o main"
    run: "{program}/main"
    paths: /var/lib/ghc
    time_factor: 2
    out_of_memory: '(?m)^\S+: (out of memory|[Hh]eap (exhausted|overflow))'
    error_line: '(?m)^main: (.*)'
    self_test: |
      main = getLine >>= print . sum . map read . words

  ocaml:
    name: OCaml
    secondary: true
    extensions: .ml
    tool: [ocamlopt.opt, ocamlopt]
    install: OCaml (apt install ocaml, or opam)
    version: -version
    imports:
      - find: '\b(?:(?:open|include)\s+|(?=\w+\.))([A-Z]\w*)'
        files: ["{folder}/{name}.ml", "{folder}/{lowered}.ml"]
        defined: '\bmodule\s+(\w+)'
        skip: [Array, Buffer, Bytes, Char, Float, Hashtbl, Int, List, Map, Queue, Random, Seq, Set, Stack, String]
    build: "{tool} -O3 -w -a -I +str -I +unix -I {entry_folder} str.cmxa unix.cmxa {files} -o main"
    run: "{program}/main"
    environment: {OCAMLRUNPARAM: l=1G} # OCaml 5 limits its stack itself
    out_of_memory: 'exception Out_of_memory|Fatal error: out of memory'
    error_line: 'Fatal error: exception (.*)'
    self_test: |
      let () = Scanf.scanf " %d %d" (fun a b -> print_int (a + b))

  pascal:
    name: Pascal
    secondary: true
    aliases: [fpc, pas, free pascal]
    extensions: [.pas, .pp]
    lookalikes: {.pp: '(?is)\A(?!.*\bend\s*\.)'} # Puppet's manifests
    tool: fpc
    install: Free Pascal (apt install fp-compiler, or brew install fpc)
    version: -iV
    mains: main.pas
    main_function: '(?ims)\A(?!.*^\s*unit\s+\w+\s*;)'
    imports:
      - find: '(?i)\buses\b(?P<names>[^;]{0,500})'
        files: ["{root}/{name}{extension}", "{root}/{lowered}{extension}"]
        unless: '(?ims)\A(?!.*^\s*unit\s+\w+\s*;)'
    define: -d{name}
    # The first two have a 32-bit `integer` and long strings. Older programs may need the third.
    dialects: [-Mobjfpc -Sh, -Mdelphi, -Mfpc]
    build: "{tool} {dialect} -O2 -Sgic -XS -Xs -l- -v0 -ve -dONLINE_JUDGE -FE. -omain ./{entry}"
    run: "{program}/main"
    paths: [/etc/fpc*, "{home}/etc/fpc.cfg"]
    out_of_memory: 'Runtime error 203|EOutOfMemory'
    error_line: '(?m)^(Runtime error \d+|E[A-Z]\w+: .*)'
    self_test: |
      var a, b: integer;
      begin read(a, b); writeln(a + b) end.

  d:
    name: D
    secondary: true
    aliases: dlang
    extensions: .d
    lookalikes: {.d: '(?s)\A(?!.*[;{])'} # the dependencies that a compiler writes for make
    tool: [ldmd2, dmd]
    install: LDC (apt install ldc, or brew install ldc)
    utf8: true
    mains: [main.d, app.d]
    main_function: *main
    imports:
      - {find: '\bimport\s(?P<names>[^;:]{0,500})', files: "{root}/{name}.d", dotted: true, skip: [std, core]}
    define: -version={name}
    build: "{tool} -O -inline -i -version=ONLINE_JUDGE -I{entry_folder} -ofmain ./{entry}"
    run: "{program}/main"
    paths: [/etc/ldc2.conf, /etc/dmd.conf, "{home}/etc/ldc2.conf", "{home}/import"]
    out_of_memory: OutOfMemoryError
    error_line: '(?m)^([\w.]+@\S+\(\d+\): .*)'
    self_test: |
      import core.stdc.stdio;
      void main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }

  php:
    name: PHP
    secondary: true
    extensions: .php
    tool: php
    install: PHP (apt install php-cli, or brew install php)
    locate: {ask: [-r, echo PHP_BINARY;]}
    mains: [main.php, index.php]
    imports:
      - find: '\b(?:require|include)(?:_once)?\b[^"''\n;]*["'']/?([^"''\n]+)'
        files: "{folder}/{name}"
    check: "{tool} -d display_errors=stderr -d log_errors=0 -l ./{entry}"
    run: >-
      {tool} -d memory_limit=-1 -d display_errors=stderr -d log_errors=0 -d short_open_tag=1
      {program}/{entry}
    paths: [/etc/php*, "{home}/lib/php", /usr/share/zoneinfo]
    time_factor: 3
    extra_memory: 32
    out_of_memory: 'Fatal error: +(Out of memory|Allowed memory size)|(?m:^Out of memory$)'
    error_line: 'Fatal error: +(.*)'
    self_test: <?php fscanf(STDIN, "%d %d", $a, $b); echo $a + $b;

  lua:
    name: Lua
    secondary: true
    extensions: .lua
    tool: [lua5.4, lua5.3, lua]
    install: Lua (apt install lua5.4, or brew install lua)
    version: -v
    mains: main.lua
    imports:
      - {find: '\brequire[ (]*["'']([\w.]+)', files: "{root}/{name}.lua", dotted: true}
    check: >-
      {tool} -e "local _, fault = loadfile(arg[1] or arg[0]); io.stderr:write(fault or ''); os.exit(not fault)" ./{entry}
    run: "{tool} {program}/{entry}"
    environment: {LUA_PATH: "{program}/{entry_folder}/?.lua;{program}/{entry_folder}/?/init.lua"}
    time_factor: 5
    out_of_memory: '(?m): not enough memory$'
    error_line: '(?m)^\S*lua[\d.]*: (.*)'
    self_test: print(io.read("n") + io.read("n"))

  perl:
    name: Perl
    secondary: true
    extensions: [.pl, .pm]
    lookalikes: {.pl: '(?ms)\A(?!#!.{0,40}perl)(?!.*\$[\w{])(?=.*(?::-|^[a-z]\w*\([^;\n]*\)\.\s*$))'} # Prolog
    tool: perl
    install: Perl (apt install perl)
    locate: {ask: [-e, print $^X]}
    version: [-e, print $^V]
    mains: main.pl
    imports:
      - find: '\b(?:use|require)\s+(\w+)'
        files: "{root}/{name}.pm"
    check: "{tool} -I{entry_folder} -c ./{entry}"
    run: "{tool} -I{program}/{entry_folder} {program}/{entry}"
    environment: {PERL_HASH_SEED: "0"}
    paths: [/usr/share/perl, "{home}/lib/perl5", /usr/share/perl5/core_perl]
    time_factor: 5
    extra_memory: 32
    out_of_memory: '(?m)^Out of memory'
    error_line: '(?m)^(.* at \S+ line \d+).*\n\Z'
    self_test: my ($a, $b) = split ' ', <STDIN>; print $a + $b;

  python2:
    name: Python 2
    aliases: [py2]
    secondary: true
    extensions: [.py2, .py]
    tool: [python2, python2.7, pypy2]
    install: Python 2 (as python2 on the PATH)
    locate: *python
    version: [-c, "import sys; print(sys.version)"]
    mains: [__main__.py, main.py]
    imports: *python_imports
    top_level_code: *python_code
    check: *python_check
    run: "{tool} -B -s {program}/{entry}"
    # Its packages are shown too, as it is here for old generators, which often need NumPy.
    paths:
      - "{home}/lib/python2.7"
      - "{home}/lib/python2.7/*-packages"
      - "{home}/lib/libpython2*"
      - "{home}/lib-python"
      - "{home}/lib_pypy"
    environment: {OPENBLAS_NUM_THREADS: "1"}
    time_factor: 5
    extra_memory: 32
    out_of_memory: '(?m)^MemoryError\b'
    error_line: '(?m)^(\w+(?:Error|Exception)\b.*)\n\Z'
    self_test: print sum(map(int, raw_input().split()))

  bash:
    name: Bash
    aliases: [sh]
    secondary: true
    extensions: [.sh, .bash]
    tool: bash
    install: bash
    mains: main.sh
    check: "{tool} -n ./{entry}"
    run: "{tool} {program}/{entry}"
    environment: {PATH: "/usr/bin:/bin"}
    paths: [/usr/bin, /bin, /etc/alternatives]
    time_factor: 5
    error_line: '(?m)^(.+)\n\Z'
    self_test: read a b; echo $((a + b))

  # For output-only tasks, which judge each file without running anything.
  output:
    name: Output files
    aliases: [text]
    secondary: true
    extensions: [.output]
    tool: cat
    version: [/dev/null]
    run: "{tool} {program}/{entry}"
