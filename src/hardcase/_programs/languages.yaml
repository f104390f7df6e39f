# The built-in languages. docs/languages.md explains each key, and how to add or change one.
format: 1
languages:
  c:
    name: C
    extensions: [.c]
    tool: [gcc, clang, cc]
    install: gcc (apt install gcc, or xcode-select --install)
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
    dialects: [-std=gnu17, "{newest}"]
    retries:
      # A static program cannot reach past a global array of 2 GiB.
      - &dynamic {when: relocation (overflow|truncated), with: {link: ""}}
    build: >-
      {tool} {dialect} -O2 -pipe -pthread -DONLINE_JUDGE {lenient} -I{entry_folder} {files} -o main {link} -lm
    debug_build: >-
      {tool} {dialect} -g -O1 -pthread -fsanitize=address,undefined -fno-sanitize-recover=all
      -fno-omit-frame-pointer -DONLINE_JUDGE {lenient} -I{entry_folder} {files} -o main -lm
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
    # So that importing an installed package fails in the same way on every back end.
    support: &python_support
      sitecustomize.py: |
        import sys
        sys.path[:] = [path for path in sys.path if not path.endswith("-packages")]
    paths: ["{home}/lib/python3*", /usr/share/zoneinfo]
    time_factor: 5
    extra_memory: 32
    out_of_memory: '(?m)^MemoryError\b'
    thread_crash: &python_thread '(?m)^(Exception (ignored )?in thread .*|Process \S+:)\nTraceback'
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
    jvm: true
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
    self_test: |
      const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
      console.log(a + b);
