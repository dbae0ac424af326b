# cjvm only
# The recording's page in headless Chromium. viewer/page-test.js has the checks.
source "$HERE/../support/check.sh"
# shellcheck source=tests/programs/observe/browser.bash
source "$HERE/browser.bash"

test_in_browser chromium "${CHROMIUM:-$(command -v chromium chromium-browser google-chrome | head -n 1)}"
