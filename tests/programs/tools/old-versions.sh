#!/usr/bin/env bash
# What was made before a redefinition follows it, and old versions are freed.
# stress: 20000
# shellcheck source=tests/programs/tools/editions.bash
source "$HERE/editions.bash"
vm "${agent[@]}" OldVersions
# java would take many seconds.
[[ $VM == */bin/java ]] || vm -XX:MaxMetaspaceSize=16m "${agent[@]}" OldVersions 5000
