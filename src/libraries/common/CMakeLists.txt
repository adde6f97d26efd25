add_library(heddle_library_common STATIC nvidia.cpp)
target_link_libraries(heddle_library_common PUBLIC
  heddle_device heddle_fmt heddle_runtime Threads::Threads ${CMAKE_DL_LIBS})

# heddle_math_library(NAME) makes the calling folder's sources into heddle_NAME, which -lNAME means.
# It stays loaded when a plug-in that brought it in is closed, since its work may still be queued.
function(heddle_math_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(heddle_${name} SHARED ${sources})
  set_target_properties(heddle_${name} PROPERTIES
    OUTPUT_NAME heddle-${name} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(heddle_${name} PRIVATE heddle_library_common)
  target_link_options(heddle_${name} PRIVATE LINKER:-z,nodelete LINKER:--no-undefined
    LINKER:-Bsymbolic LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  heddle_link_names(heddle_${name} ${name} ${name}_static)
endfunction()
