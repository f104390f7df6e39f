# The built-in languages. docs/languages.md explains each key, and how to add or change one.
format: 1

# We cannot run these. Knowing them lets a message name the language, where it would call a
# program a stray file.
other_languages: {
  dart: .dart, elixir: [.ex, .exs], erlang: .erl, fortran: [.f90, .f95], fsharp: .fs, julia: .jl,
  jupyter: .ipynb, lisp: .lisp, nim: .nim, prolog: [.pl, .plg], r: .r, racket: .rkt, scala: .scala,
  scheme: .scm, swift: .swift, visualbasic: .vb, zig: .zig,
  csharp: .cs, d: .d, haskell: [.hs, .lhs], kotlin: .kt, lua: .lua, ocaml: .ml, pascal: [.pas, .pp],
  php: .php, ruby: .rb, typescript: .ts, perl: .pm,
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
      # The same goes for these, and a compiler that lacks one of them refuses its flag.
      lenient_return: [-Wno-error=return-mismatch -Wno-error=declaration-missing-parameter-type, ""]
      lenient_clang: [-Wno-error=return-type -Wno-error=incompatible-function-pointer-types, ""]
    dialects: [-std=gnu17, "{newest}"]
    retries:
      # A static program cannot reach past a global array of 2 GiB.
      - &dynamic {when: relocation (overflow|truncated), with: {link: ""}}
    build: >-
      {tool} {dialect} -O2 -pipe -pthread -DONLINE_JUDGE {lenient} {lenient_return} {lenient_clang}
      -I{entry_folder} {files} -o main {link} -lm
    debug_build: >-
      {tool} {dialect} -g -O1 -pthread -fsanitize=address,undefined -fno-sanitize-recover=all
      -fno-omit-frame-pointer -DONLINE_JUDGE {lenient} {lenient_return} {lenient_clang}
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
        {tool} {dialect} -O2 -pipe -pthread -DONLINE_JUDGE -x c++-header precompiled.h
        -o precompiled.h.gch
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
      types: {int: int, long: long long, float: double, bool: bool, str: "std::string", list: "std::vector<{}>"}
      declaration: "{returns} {name}({parameters})"
      template: call_function.cpp
      surround:
        - {unless: '#\s*include', before: "#include <bits/stdc++.h>\nusing namespace std;\n#line 1\n"}
        - {when: '\bmain\s*\(', before: "#define main hardcase_unused_main\n#line 1\n"}
      receivers: {'\b(class|struct)\s+Solution\s*[{:]': "(new Solution())->", "": "::"}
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
          the module {name} was not found, as a submission sees no installed packages: name an
          environment that has it with --python-env, or a folder of your own modules with -I
    check: &python_check >-
      {tool} -c "import sys; sys.tracebacklimit = 0;
      compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')" {entry}
    run: "{tool} {program}/{entry}"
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
        set: "set[{}]", dict: "dict[{}]", tuple: "tuple[{}]", optional: "{} | None"}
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
    out_of_memory: 'java\.lang\.OutOfMemoryError(?!: unable to create)'
    thread_crash: 'Exception in thread "|thrown from the UncaughtExceptionHandler'
    driver:
      types: {int: int, long: long, float: double, bool: boolean, str: String, list: "{}[]", optional: "{}"}
      declaration: "{returns} {name}({parameters})"
      template: call_function.java
      surround:
        - {unless: '\bclass\s+\w+[^{;]*\{', before: "class Solution { ", after: "\n}"}
        - {unless: '(?m)^\s*(package|import)\s', before: "import java.util.*; "}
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
      blocking.cjs: if (process.stdout._handle) process.stdout._handle.setBlocking(true);
    environment: {OPENSSL_CONF: /dev/null, UV_USE_IO_URING: "0"}
    # Programs start Node again to get a larger stack, and would wait for it for ever.
    child_signals: true
    paths: [/usr/share/nodejs]
    time_factor: 2
    extra_memory: 96
    runtime_memory: 56
    out_of_memory: "JavaScript heap out of memory|Array buffer allocation failed|Fatal .* OOM"
    driver:
      types:
        {int: number, long: number, bigint: number, float: number, bool: boolean, str: string,
        list: "Array<{}>", set: "Set<{}>", dict: "Object<{}>", tuple: "[{}]", optional: "?{}"}
      declaration: "function {name}({parameters})"
      parameter: "{name}"
      template: call_function.js
    self_test: |
      const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
      console.log(a + b);
