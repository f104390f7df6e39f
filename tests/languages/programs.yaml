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
kotlin:
  customs: |
    import java.util.StringTokenizer
    fun main() {
        val words = StringTokenizer(System.`in`.bufferedReader().readLine())
        kotlin.random.Random.nextInt() + System.nanoTime()
        val add = { println(words.nextToken().toInt() + words.nextToken().toInt()) }
        Thread(null, add, "", 1 shl 28).start()
    }
  deep: |
    fun down(n: Int): Int = if (n == 0) 3 else down(n - 1) + n - n
    fun main() = println(down(200000))
  WA: fun main() = println(4)
  CE: fun main() = undeclared()
  RTE: fun main() { listOf(1, 2)[5] }
  TLE: fun main() { while (true) {} }
  MLE: fun main() = println(Array(256) { ByteArray(1 shl 20) }.size)
  words: IndexOutOfBoundsException
mono: &csharp
  customs: |
    using System; using System.Linq; using System.Numerics; using System.Threading;
    class P { static void Main() {
        var numbers = new System.IO.StreamReader(Console.OpenStandardInput()).ReadLine().Split().Select(BigInteger.Parse);
        new Random().Next(); System.Diagnostics.Stopwatch.StartNew(); DateTime.Now.ToString();
        new Thread(() => Console.WriteLine(numbers.Aggregate(BigInteger.Add)), 1 << 28).Start();
    } }
  deep: |
    class P {
        static int Down(int n) { return n == 0 ? 3 : System.Math.Max(Down(n - 1), -n); }
        static void Main() { System.Console.WriteLine(Down(1000000)); }
    }
  WA: class P { static void Main() { System.Console.WriteLine(4); } }
  CE: class P { static void Main() { undeclared(); } }
  RTE: class P { static void Main(string[] a) { a[1].Trim(); } }
  TLE: class P { static void Main() { for (;;); } }
  MLE: |
    class P { static void Main() {
        var kept = new string[256];
        for (int i = 0; i < 256; i++) kept[i] = new string('x', 1 << 19);
    } }
  words: IndexOutOfRangeException
csharp:
  <<: *csharp
  WA: Console.WriteLine(new List<int> { 4 }.Sum());
typescript:
  customs: |
    import * as fs from "fs";
    import readline from "readline";
    enum Part { First, Second }
    const parts: number[] = fs.readFileSync("/dev/stdin", "utf8").split(" ").map(Number);
    console.log(readline && parts[Part.First] + parts[Part.Second]);
  deep: |
    const down = (n: number): number => (n ? down(n - 1) + 0 : 3);
    console.log(down(200000));
  WA: console.log(4)
  CE: "const undeclared: = 3"
  RTE: "(null as any).field"
  TLE: "for (;;);"
  MLE: "const kept: number[][] = []; for (let i = 0; i < 256; i++) kept.push(new Array(1 << 17).fill(0.5));"
  words: TypeError
  compiler_words: "main.ts(1,"
ruby:
  customs: |
    require "set"; require "prime"; require "securerandom"
    rand + Time.now.to_f + SecureRandom.rand + Prime.first(3).size
    Thread.new { puts Set.new(File.read("/dev/stdin").split.map(&:to_i)).sum }.join
  deep: |
    def down(n) = n == 0 ? 3 : down(n - 1) + 0
    puts down(200_000)
  WA: puts 4
  CE: "puts(3"
  RTE: 1 / 0
  TLE: loop {}
  MLE: kept = Array.new(256) { "x" * (1 << 20) }
  out of memory: kept = "x" * (1 << 60)
  words: ZeroDivisionError
  compiler_words: syntax error
haskell:
  customs: |
    import qualified Data.ByteString.Char8 as B
    import qualified Data.Map as M
    import Data.Array.ST ()
    import System.CPUTime
    main = getCPUTime >> B.getContents >>= \text ->
      print (sum (M.fromList [(w, maybe 0 fst (B.readInt w)) | w <- B.words text]))
  deep: |
    down :: Integer -> Integer
    down n = if n == 0 then 3 else max (down (n - 1)) (-n)
    main = print (down 1000000)
  WA: main = print 4
  CE: main = undeclared
  RTE: main = error "given up"
  TLE: "main = print (length (filter (< 0) [1 :: Integer ..]))"
  MLE: "main = let kept = [1 .. 30000000 :: Integer] in print (sum kept, length kept, last kept)"
  words: given up
ocaml:
  customs: |
    let () =
      Random.self_init (); ignore (Unix.gettimeofday (), Sys.time ());
      Str.split (Str.regexp " ") (input_line (open_in "/dev/stdin"))
      |> List.map int_of_string |> List.fold_left (+) 0 |> print_int
  deep: |
    let rec down n = if n = 0 then 3 else max (down (n - 1)) (-n)
    let () = print_int (down 1000000)
  WA: let () = print_int 4
  CE: let () = undeclared
  RTE: let () = failwith "given up"
  TLE: let () = while true do () done
  MLE: let () = print_int (Array.length (Array.make (32 lsl 20) 1))
  words: given up
pascal:
  customs: |
    uses math, sysutils;
    var a, b: integer;
    begin randomize; a := random(5) + round(now); assign(input, ''); reset(input); readln(a, b); writeln(inttostr(max(a + b, 0))) end.
  deep: |
    function down(n: longint): longint;
    begin if n = 0 then down := 3 else down := abs(down(n - 1)) end;
    begin writeln(down(1000000)) end.
  WA: begin writeln(4) end.
  CE: begin undeclared end.
  RTE: "var a, b: integer; begin read(a); b := a - 1; writeln(a div b) end."
  TLE: begin while true do end.
  MLE: "var a: array[1..268435456] of byte; begin fillchar(a, sizeof(a), 1) end."
  words: Runtime error 200
d:
  customs: |
    import std.algorithm, std.conv, std.datetime, std.random, std.stdio, std.string, core.thread;
    void main() {
        auto unused = uniform(0, 9) + MonoTime.currTime.ticks;
        new Thread({ readln.split.map!(to!int).sum.writeln; }).start().join();
    }
  deep: |
    import core.stdc.stdio;
    __gshared int last;
    int down(int n) { if (!n) return 3; int r = down(n - 1); last = n; return r; }
    void main() { printf("%d", down(1000000)); }
  WA: import core.stdc.stdio; void main() { puts("4"); }
  CE: void main() { undeclared(); }
  RTE: void main() { throw new Exception("given up"); }
  TLE: void main() { for (;;) {} }
  MLE: __gshared ubyte[] kept; void main() { kept = new ubyte[256 << 20]; kept[] = 1; }
  words: given up
php:
  customs: |
    <?php
    random_int(1, 9) + microtime(true) + strlen(date("Y")) + ctype_digit("1") + $undefined;
    echo array_sum(explode(" ", trim(file_get_contents("php://stdin"))));
  deep: "<?php function down($n) { return $n ? down($n - 1) + 0 : 3; } echo down(200000);"
  WA: <?php echo 4;
  CE: <?php echo (3;
  RTE: <?php intdiv(1, 0);
  TLE: <?php for (;;);
  MLE: <?php for ($i = 0; $i < 256; $i++) $kept[] = str_repeat("x", 1 << 20);
  out of memory: <?php $kept = str_repeat("x", 1 << 60);
  words: DivisionByZeroError
  compiler_words: Parse error
lua:
  customs: |
    math.randomseed(os.time()); os.clock()
    local a, b = io.open("/dev/stdin"):read("n", "n")
    coroutine.wrap(function() io.write(a + b, "\n") end)()
  deep: |
    local function down(n) if n == 0 then return 3 end return down(n - 1) + 0 end
    print(down(190000))
  WA: print(4)
  CE: print(3
  RTE: error("given up")
  TLE: while true do end
  MLE: local kept = {} for i = 1, 256 do kept[i] = string.rep("x", 1 << 20) end
  words: given up
  compiler_words: expected
perl:
  customs: |
    use strict; use warnings; use List::Util "sum"; use POSIX; use Time::HiRes "time"; use Math::BigInt;
    my $unused = rand() + time;
    print Math::BigInt->new(sum split " ", <>), "\n";
  deep: "sub down { $_[0] ? down($_[0] - 1) + 0 : 3 } print down(200000);"
  WA: print 4;
  CE: print(3
  RTE: die "given up";
  TLE: 1 while 1;
  MLE: push @kept, "x" x (1 << 20) for 1 .. 256;
  words: given up
  compiler_words: syntax error

bash:
  customs: tr ' ' '\n' | sort -n | awk '{ sum += $1 } END { print sum }'
  WA: echo 4
  CE: echo (3
  RTE: echo given up >&2; exit 1
  TLE: "while :; do :; done"
  MLE: kept=x; for _ in {1..28}; do kept=$kept$kept; done
  words: given up
  compiler_words: syntax error

python2:
  customs: import random, fractions; print sum(map(int, raw_input().split()))
  WA: print 4
  CE: print (3
  RTE: raise ValueError("given up")
  TLE: "while 1: pass"
  MLE: kept = ["x" * (1 << 20) + str(n) for n in xrange(256)]
  words: given up
