# A jar that cannot be used is refused at once, in words that say why.
# cjvm only
source "$HERE/../support/check.sh"
vm -cp "$CLASSES" ClassPathSamples
exits 1 'Invalid or corrupt jarfile encrypted.jar' -jar encrypted.jar
exits 1 'because it is encrypted' -jar encrypted.jar
exits 1 'because it is packed with bzip2' -jar bzip2.jar
exits 1 'because it is packed with Deflate64' -jar deflate64.jar
printf 'a file with PK\5\6 in the middle of it, and more than a record after it' >false.jar
exits 1 'Invalid or corrupt jarfile false.jar' -jar false.jar

truncate -s 65M folder/p/A.class
for path in '-cp huge.jar' '-cp folder' -Xbootclasspath/a:huge.jar; do
    [[ $path == -X* ]] || stands_in short_cut || continue
    # shellcheck disable=SC2086
    exits 1 'is larger than the limit of 64 MB' $path p.A
done
