# The manual's tables of options are those that the VM prints.
# cjvm only
source "$HERE/../support/check.sh"

diff <(vm --help=markdown | sed 1d) <(sed -n '/^## /,$p' "$HERE/../../../docs/options.md")
exits 1 'the formats of --help are' --help=html
