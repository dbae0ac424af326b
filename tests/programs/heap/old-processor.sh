# The VM runs on the first x86-64 processors, which have no POPCNT, SSSE3, SSE4 or AES.
# cjvm only
source "$HERE/../support/check.sh"
[[ $(uname -m) == x86_64 && $VM == "$BUILD/cjvm" ]] && command -v qemu-x86_64 >/dev/null || exit 77
sanitized && exit 77

VM="qemu-x86_64 -cpu Opteron_G1 $VM"
vm -Xmx32m -cp "$CLASSES" SpecialInstructions
