# For each language, one program for each outcome. Each is given "1 2", and 3 is right.
# `customs` goes through the language's usual ways to read, write, tell time and use threads.
c:
  customs: |
    #include <math.h>
    #include <pthread.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/random.h>
    #include <time.h>
    int a, b;
    void *add(void *unused) { a += b; return unused; }
    int main(void) {
        pthread_t thread;
        if (fscanf(fopen("/dev/stdin", "r"), "%d %d", &a, &b) != 2 || !fopen("notes", "w")) return 1;
        if (getentropy(&thread, 1) || time(NULL) < sqrt(a)) return 1;
        pthread_create(&thread, NULL, add, NULL);
        pthread_join(thread, NULL);
        fprintf(fopen("/dev/stdout", "w"), "%d\n", a);
    }
  WA: 'int puts(const char *); int main(void) { puts("4"); }'
  CE: "int main(void) { return undeclared; }"
  RTE: "int main(void) { return *(volatile int *)0; }"
  TLE: "int main(void) { for (volatile int i = 0;; i = 1); }"
  MLE: "volatile char a[256 << 20]; int main(void) { for (int i = 0; i < sizeof a; i += 512) a[i] = 1; }"
  words: SIGSEGV
cpp:
  customs: |
    #include <bits/stdc++.h>
    using namespace std;
    int main() {
        ios::sync_with_stdio(false);
        int a, b;
        ifstream("/dev/stdin") >> a >> b;
        mt19937 random(random_device{}() + chrono::steady_clock::now().time_since_epoch().count());
        thread([&] { a += b; }).join();
        cout << async(launch::async, [&] { return a; }).get() << endl;
    }
  deep: |
    #include <cstdio>
    int down(int n) { volatile int here = n; return n ? down(n - 1) + here - n : 3; }
    int main() { std::printf("%d\n", down(1000000)); }
  WA: 'extern "C" int puts(const char *); int main() { puts("4"); }'
  CE: "int main() { return undeclared; }"
  RTE: "int main() { throw 1; }"
  TLE: "int main() { for (volatile int i = 0;; i = 1); }"
  MLE: "char *volatile kept; int main() { for (int i = 0; i < 256; i++) kept = new char[1 << 20](); }"
  out of memory: "char *volatile kept; int main() { kept = new char[1L << 60]; }"
  words: "'int'"
python: &python
  customs: |
    import collections, decimal, fractions, heapq, io, os, random, resource, secrets, sys
    import tempfile, threading, time
    resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)
    data = os.read(0, os.fstat(0).st_size)
    assert data == open("/dev/stdin", "rb").read()
    random.random(), secrets.token_hex(), time.process_time(), tempfile.TemporaryFile()
    threading.stack_size(1 << 28)
    thread = threading.Thread(target=lambda: print(sum(map(int, data.split())), flush=True))
    thread.start()
    thread.join()
    exit()
  deep: |
    import sys
    sys.setrecursionlimit(10**6)
    def down(n): return down(n - 1) + 0 if n else 3
    print(down(200_000))
  WA: print(4)
  CE: "print(3"
  RTE: "print([][1])"
  TLE: "while True: pass"
  MLE: "kept = [bytearray(b'x') * (1 << 20) for _ in range(256)]"
  out of memory: "kept = bytearray(1 << 60)"
  words: IndexError
pypy: *python
java:
  customs: |
    package contest.round;
    import java.io.*;
    import java.util.*;
    // public class Decoy {}
    class Helper { public class Inner {} }
    public final class Solution {
        public static void main(String[] arguments) throws Exception {
            Scanner in = new Scanner(new FileInputStream("/dev/stdin"));
            int sum = in.nextInt() + in.nextInt();
            new java.security.SecureRandom().nextInt();
            String.format("%.2f é %s", new Random().nextDouble(), new Date());
            Runnable work = () -> { try (PrintWriter out = new PrintWriter(System.out)) { out.println(sum); } };
            new Thread(null, work, "", 1 << 28).start();
        }
    }
  deep: |
    class Deep {
        static int down(int n) { return n == 0 ? 3 : down(n - 1) + n - n; }
        public static void main(String[] a) { System.out.println(down(200000)); }
    }
  WA: "class A { public static void main(String[] a) { System.out.println(4); } }"
  CE: "class A { int x = undeclared; }"
  RTE: "class A { public static void main(String[] a) { a[1].length(); } }"
  TLE: "class A { public static void main(String[] a) { for (;;); } }"
  MLE: "class A { public static void main(String[] a) { byte[][] kept = new byte[256][1 << 20]; } }"
  words: ArrayIndexOutOfBoundsException
rust:
  customs: |
    use std::collections::HashSet;
    fn main() {
        let start = std::time::Instant::now();
        let text = std::fs::read_to_string("/dev/stdin").unwrap();
        let numbers: HashSet<i64> = text.split_whitespace().map(|n| n.parse().unwrap()).collect();
        let adder = std::thread::Builder::new().stack_size(1 << 28);
        let sum = adder.spawn(move || numbers.iter().sum::<i64>()).unwrap().join().unwrap();
        eprintln!("{:?}", start.elapsed());
        println!("{}", sum);
    }
  WA: 'fn main() { println!("4"); }'
  CE: "fn main() { undeclared }"
  RTE: 'fn main() { panic!("given up"); }'
  TLE: "fn main() { loop {} }"
  MLE: 'fn main() { let kept = vec![1u8; 256 << 20]; println!("{:p}", kept.as_ptr()); }'
  out of memory: 'fn main() { let kept = vec![1u8; 1 << 60]; println!("{:p}", kept.as_ptr()); }'
  words: given up
go:
  customs: |
    package main
    import ("bufio"; "fmt"; "math/rand"; "os"; "time")
    func main() {
        var a, b int
        in, _ := os.Open("/dev/stdin")
        fmt.Fscan(bufio.NewReader(in), &a, &b)
        rand.Seed(time.Now().UnixNano())
        sum := make(chan int)
        go func() { time.Sleep(time.Millisecond); sum <- a + b }()
        fmt.Println(<-sum)
    }
  WA: 'package main; import "os"; func main() { os.Stdout.WriteString("4") }'
  CE: "package main; func main() { undeclared() }"
  RTE: 'package main; func main() { panic("given up") }'
  TLE: "package main; func main() { for {} }"
  MLE: "package main; var a [256 << 20]byte; func main() { for i := range a { a[i] = 1 } }"
  words: given up
javascript:
  customs: |
    const whole = require("fs").readFileSync("/dev/stdin", "utf8");
    require("crypto").randomInt(9) + Math.random() + Date.now() + process.memoryUsage().rss;
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const code = `require("worker_threads").parentPort.postMessage(${line.replace(" ", "+")})`;
      const worker = new (require("worker_threads").Worker)(code, { eval: true });
      worker.on("message", (sum) => console.log(whole.startsWith(line) ? sum : whole));
    });
  deep: |
    const down = (n) => (n ? down(n - 1) + 0 : 3);
    console.log(down(200000));
  WA: console.log(4)
  CE: "console.log(3"
  RTE: "null.field"
  TLE: "for (;;);"
  MLE: "const kept = []; for (let i = 0; i < 256; i++) kept.push(new Array(1 << 17).fill(0.5));"
  words: TypeError
