# Packs the tarball again, with root as its owner. CPack records the builder, tar run as root restores that owner,
# and cjvm then would not trust the snapshot.

execute_process(COMMAND tar --owner=0 --group=0 --numeric-owner --mode=go-w --create --gzip
                        --file "${CPACK_PACKAGE_FILES}" --directory "${CPACK_TOPLEVEL_DIRECTORY}" "${CPACK_PACKAGE_FILE_NAME}"
                COMMAND_ERROR_IS_FATAL ANY)
