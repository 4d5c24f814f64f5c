# `cpack` makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VENDOR "The raypick project")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION
    "The raypick program, and the C and C++ libraries with their headers and CMake package.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libglm-dev, libtbb-dev")

# What it takes to link the static raypick::io and raypick::oracle.
set(recommended ${io_packages} ${oracle_packages})
list(TRANSFORM recommended REPLACE "^libzip$" zip)
list(TRANSFORM recommended REPLACE "^EXPAT$" expat1)
list(TRANSFORM recommended REPLACE "^PNG$" png)
list(TRANSFORM recommended REPLACE "(.+)" "lib\\1-dev")
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

include(CPack)
