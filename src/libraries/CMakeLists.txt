# Each library is a shared library of its own, so a program loads only the ones that it calls.
add_subdirectory(common)
file(GLOB libraries CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER libraries EXCLUDE REGEX "/common/CMakeLists.txt$")
foreach(library IN LISTS libraries)
  cmake_path(GET library PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
