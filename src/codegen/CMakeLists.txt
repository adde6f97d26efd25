add_library(heddle_codegen SHARED)
foreach(folder IN ITEMS . lift observe analysis scalar vector schedule)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(heddle_codegen PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_link_libraries(heddle_codegen PRIVATE heddle_ptx heddle_llvm)
# Most of each file's compile time goes on LLVM's headers, so a folder is compiled as one.
set_target_properties(heddle_codegen PROPERTIES
  OUTPUT_NAME heddle-codegen UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
