# shellcheck shell=bash
# test_in_browser KIND COMMAND: records the pages that viewer/page-test.js opens, and runs that in a browser.
# shellcheck source=tests/programs/observe/pages.bash
source "$HERE/pages.bash"
# shellcheck source=tests/programs/observe/lessons.bash
source "$HERE/lessons.bash"

test_in_browser() {
    # What a browser does with the page is the same on every JDK, so once is enough.
    [[ $2 ]] && grep -qx "CJVM_JAVA_HOME:[A-Z]*=$JAVA_HOME" "$BUILD/CMakeCache.txt" || exit 77
    run_lessons
    record_course
    for name in large holders inner; do record "$name" Awkward "$name"; done
    record markup WatchedWork markup
    record churn -Xmn2m WatchedWork churn
    record nothing,Nobody WatchedWork native
    record_stopped terminated TERM
    record_stopped killed KILL
    node "$HERE/viewer/browser.js" "$@"
}
