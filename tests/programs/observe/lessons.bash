# shellcheck shell=bash
# Runs the commands of docs/demos/README.md in the current folder, as a reader would, but with -Xtrace
# added. Lesson NAME leaves NAME.html, NAME.out and NAME.trace.
run_lessons() {
    local demos=$HERE/../../../docs/demos command name seed=
    cp "$demos"/*.java .
    while read -ra command; do
        if [[ ${command[0]} == javac ]]; then
            # shellcheck disable=SC2068 # The command has a pattern of file names.
            "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -Xlint:all -Werror ${command[@]:1}
        elif [[ ${command[*]} == *-Xexplore* ]]; then
            seed=$(vm "${command[@]:1}" 2>&1 </dev/null | sed -n 's/.*replay it with -Xseed://p') || true
        else
            command=("${command[@]/SEED/$seed}")
            name=$(sed -E 's/.*-Xrecord:([a-z]+).*/\1/' <<<"${command[*]}")
            vm -Xtrace "${command[@]:1}" >"$name.out" 2>"$name.trace" </dev/null || echo "status $?" >>"$name.out"
        fi
    done < <(grep -E '^(javac|cjvm) ' "$demos/README.md")
}
