find_package(nlohmann_json REQUIRED)

# The GPU models and the page's sources become raw strings in embedded.cpp.
file(GLOB data CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gpus/*.json page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data})
set(rows "")
foreach(path IN LISTS data)
  file(READ ${path} text)
  string(APPEND rows "\n      {\"${path}\", R\"embedded(${text})embedded\"},")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

# The report, which both the program's process and the command use.
file(GLOB sources CONFIGURE_DEPENDS show/*.cpp)
add_library(heddle_profile_report STATIC ${sources} estimate/time.cpp gpu.cpp json.cpp report.cpp
  words.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(heddle_profile_report PUBLIC heddle_fmt nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS code/*.cpp count/*.cpp estimate/*.cpp)
list(FILTER sources EXCLUDE REGEX /time\\.cpp$)
add_library(heddle_profile_counting STATIC ${sources} recorder.cpp)
target_link_libraries(heddle_profile_counting PUBLIC heddle_profile_report heddle_device heddle_ptx)
# Every event passes through these, so they are optimised even in a build for debugging.
set_source_files_properties(count/lanes.cpp count/launch_counter.cpp count/tally.cpp estimate/l1.cpp
  estimate/l2.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_library(heddle_profile MODULE profiler.cpp)
target_link_libraries(heddle_profile PRIVATE heddle_profile_counting)
target_link_options(heddle_profile PRIVATE LINKER:--no-undefined)
set_target_properties(heddle_profile PROPERTIES OUTPUT_NAME heddle-profile)
