# Run as a wheel is installed into: copies the shared libraries that the module and the program need
# into the package, all but the C and C++ runtimes. `patchelf` and `module` are set by the caller.
#
# Each copy gets a name of its own. The loader shares libraries by name, so another package in the
# process, such as Open3D, would otherwise be handed this TBB for its own, or hand us its.
set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/raypick")
file(GET_RUNTIME_DEPENDENCIES
  MODULES "${package}/${module}"
  EXECUTABLES "${package}/bin/raypick"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^libc\\.musl" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

# One change to a call, as some releases of patchelf damage a file when given several kinds.
function(patch file)
  execute_process(COMMAND "${patchelf}" ${ARGN} "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Their licences ask that a notice goes with each copy.
function(copy_licence library)
  # dpkg knows some files of /usr/lib by their older place, /lib.
  string(REGEX REPLACE "^/usr/" "*/" pattern "${library}")
  execute_process(COMMAND dpkg-query --search "${pattern}"
                  OUTPUT_VARIABLE owner RESULT_VARIABLE unknown ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(NOT unknown AND EXISTS /usr/share/doc/${owner}/copyright)
    configure_file(/usr/share/doc/${owner}/copyright "${package}/lib/licences/${owner}.txt" COPYONLY)
  else()
    message(STATUS "raypick: add the licence of ${library} before you publish this wheel")
  endif()
endfunction()

file(MAKE_DIRECTORY "${package}/lib")
set(renames "")
set(copies "")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" original)
  file(SHA256 "${original}" hash)
  string(SUBSTRING ${hash} 0 8 hash)
  string(REPLACE ".so" "-${hash}.so" own_name ${name})
  file(COPY_FILE "${original}" "${package}/lib/${own_name}")
  file(CHMOD "${package}/lib/${own_name}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  patch("${package}/lib/${own_name}" --set-soname ${own_name})
  copy_licence("${original}")
  list(APPEND renames --replace-needed ${name} ${own_name})
  list(APPEND copies "${package}/lib/${own_name}")
endforeach()

foreach(file IN LISTS copies ITEMS "${package}/${module}" "${package}/bin/raypick")
  cmake_path(GET file PARENT_PATH folder)
  file(RELATIVE_PATH to_libraries "${folder}" "${package}/lib")
  patch("${file}" ${renames})
  patch("${file}" --set-rpath "$ORIGIN/${to_libraries}")
endforeach()
