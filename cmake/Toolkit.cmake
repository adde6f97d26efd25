# Lays out build/include, and build/cuda: a folder shaped like NVIDIA's toolkit, for other projects'
# Makefiles and CMake files.
#
#   heddle_link_names(TARGET NAME...)
#
# makes -lNAME mean the shared library TARGET, to heddle-nvcc, to a plain host compiler, and to
# CMake's CUDA::NAME.

set(HEDDLE_TOOLKIT ${PROJECT_BINARY_DIR}/cuda)
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT}/bin ${PROJECT_BINARY_DIR}/lib/heddle/link)
file(CREATE_LINK lib ${PROJECT_BINARY_DIR}/lib64 SYMBOLIC)
file(REMOVE ${PROJECT_BINARY_DIR}/lib/stubs)  # In older build folders it is a link.
file(CREATE_LINK ../../bin/heddle-nvcc ${HEDDLE_TOOLKIT}/bin/nvcc SYMBOLIC)
foreach(folder IN ITEMS include lib lib64)
  file(CREATE_LINK ../${folder} ${HEDDLE_TOOLKIT}/${folder} SYMBOLIC)
endforeach()
file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT}/bin/__nvcc_device_query
     CONTENT "#!/bin/sh\nexec \"$(dirname \"$0\")/nvcc\" --print-native-architecture\n")
file(CHMOD ${HEDDLE_TOOLKIT}/bin/__nvcc_device_query PERMISSIONS
     OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# CCCL is never searched for, since the copy that turned up could be the toolkit's.
set(HEDDLE_CCCL_PREFIX "" CACHE PATH "The folder that has CCCL 3.2 in include/cccl")
if(HEDDLE_CCCL_PREFIX)
  file(GLOB HEDDLE_CCCL ${HEDDLE_CCCL_PREFIX}/include/cccl)
else()
  file(GLOB HEDDLE_CCCL CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.toolchain/cccl/include/cccl)
endif()

# One folder of links holds Heddle's headers and CCCL's. The latter are both where CUDA 13 has them
# (include/cccl/thrust) and where earlier releases did (include/thrust).
block()
  set(folder ${PROJECT_BINARY_DIR}/include)
  if(IS_SYMLINK ${folder})
    file(REMOVE ${folder})
  endif()
  file(GLOB links ${folder}/*)
  file(GLOB wanted CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*)
  file(REMOVE ${links} ${PROJECT_BINARY_DIR}/lib/cmake)
  if(HEDDLE_CCCL)
    file(GLOB libraries ${HEDDLE_CCCL}/*)
    list(APPEND wanted ${HEDDLE_CCCL} ${libraries})
    file(CREATE_LINK ${HEDDLE_CCCL}/../../lib/cmake ${PROJECT_BINARY_DIR}/lib/cmake SYMBOLIC)
  else()
    message(STATUS "CCCL is not installed, so programs can't use Thrust, CUB or libcu++")
  endif()
  file(MAKE_DIRECTORY ${folder})
  foreach(path IN LISTS wanted)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${folder}/${name} SYMBOLIC)
  endforeach()
endblock()

# heddle-nvcc follows the link lib/heddle/link/NAME. For other compilers, lib/libNAME is a linker
# script, so NVIDIA's SONAMEs are never taken. It leads to a stub of the library whose SONAME is
# that library's full path, so the program needs no RUNPATH.
function(heddle_link_names target)
  set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  get_target_property(stem ${target} OUTPUT_NAME)
  if(NOT stem)
    set(stem ${target})
  endif()
  set(stub ${lib}/lib${stem}-stub.so)
  add_custom_command(
    OUTPUT ${stub}
    COMMAND ${HEDDLE_LLVM_IFS} --input-format=ELF --strip-needed --strip-undefined
            --soname=$<TARGET_FILE:${target}> --output-elf=${stub} $<TARGET_FILE:${target}>
    DEPENDS ${target}
    VERBATIM)
  add_custom_target(${target}_stub ALL DEPENDS ${stub})

  set(script "INPUT(\"${stub}\")\n")
  if(HEDDLE_OPENMP_LIBRARY)
    string(APPEND script "INPUT(AS_NEEDED(\"${HEDDLE_OPENMP_LIBRARY}\"))\n")
  endif()
  foreach(name IN LISTS ARGN)
    set(extension so)
    set(names)
    if(name STREQUAL "cuda")  # See src/libraries/driver.
      set(names "INPUT(\"${lib}/libheddle-driver-names.a\")\n")
    endif()
    if(name MATCHES "_static|^cudadevrt$|^culibos$")
      set(extension a)
    endif()
    foreach(folder IN ITEMS ${lib} ${lib}/stubs)
      file(CONFIGURE OUTPUT ${folder}/lib${name}.${extension} CONTENT "${names}${script}")
    endforeach()
    file(CREATE_LINK ../../lib${stem}.so ${lib}/heddle/link/${name} SYMBOLIC)
  endforeach()
endfunction()
