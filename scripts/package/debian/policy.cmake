# Changes the installed files to what Debian's policy asks for, before CPack packs them.

set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")
set(docs "${usr}/share/doc/cjvm")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${docs}/changelog" "cjvm (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * NEWS.gz lists what is new, and the steps for upgrading.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/../../../CHANGELOG.md" "${docs}/NEWS")
execute_process(COMMAND gzip --best --no-name "${docs}/changelog" "${docs}/NEWS" "${usr}/share/man/man1/cjvm.1"
                COMMAND_ERROR_IS_FATAL ANY)

# A pkg-config file goes into the folder of its architecture, which is one deeper.
file(READ "${usr}/lib/pkgconfig/cjvm.pc" flags)
string(REPLACE "{pcfiledir}/" "{pcfiledir}/../" flags "${flags}")
file(REMOVE_RECURSE "${usr}/lib/pkgconfig")
file(WRITE "${usr}/lib/${CPACK_CJVM_MULTIARCH}/pkgconfig/cjvm.pc" "${flags}")

file(MAKE_DIRECTORY "${usr}/share/lintian/overrides")
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${usr}/share/lintian/overrides/cjvm")
execute_process(COMMAND chmod -R u=rwX,go=rX "${usr}" COMMAND_ERROR_IS_FATAL ANY) # Whatever the umask is.
