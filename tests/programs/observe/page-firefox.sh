# cjvm only
# The recording's page in headless Firefox. viewer/page-test.js has the checks.
source "$HERE/../support/check.sh"
# shellcheck source=tests/programs/observe/browser.bash
source "$HERE/browser.bash"

test_in_browser firefox "${FIREFOX:-$(command -v firefox-esr firefox | head -n 1)}"
