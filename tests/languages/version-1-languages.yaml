# As a user of the first release could have written it.
format: 1
languages:
  cpp: {dialects: -std=c++17, precompile: {}}
  c:
    build: ["{tool}", "{lenient}", "{files}", -o, main]
    choices: {link: ""}
    retries: {when: overflow, with: {link: -no-pie}}
  python: {paths: "{home}/lib/python3*/site-packages", environment: {PYTHONPATH: ""}, utf8: no}
  go: {library_cache: , locate: }
  perl:
    extensions: .pl
    tool: perl
    run: "{tool} {program}/{entry}"
    check: "{tool} -c {entry}"
    paths: /usr/share/perl*
    time_factor: 5
  kt:
    aliases: kotlin
    extensions: ["*.kt"]
    tool: kotlinc
    run: java -jar {program}/main.jar
    extra_memory: 1_000
  OwnJava:
    extensions: [jav, java]
    tool: javac
    locate:
      ask: [-J-XshowSettings:properties, -version]
      find: 'java\.home = (.*)'
      path: "{answer}/bin/javac"
    jvm: true
    build: "{tool} -J-XX:TieredStopAtLevel=1 -d . {files}"
    products: "*.class"
    run: "{home}/bin/java -cp {program} {entry}"
    paths: ["{home}/conf", /etc/java*]
