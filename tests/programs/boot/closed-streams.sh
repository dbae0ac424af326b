#!/usr/bin/env bash
# A closed standard stream stays unusable, and no file takes its place.
# cjvm only
# shellcheck source=tests/programs/support/check.sh
source "$HERE/../support/check.sh"

use() { vm -cp "$CLASSES" StreamUser report; }

use <&-
equal in "$(<report)"
use </dev/null >&-
equal out "$(<report)"
use </dev/null 2>&-
equal err "$(<report)"
use <&- >&- 2>&-
equal inouterr "$(<report)"
use </dev/null >/dev/full
equal out "$(<report)"
