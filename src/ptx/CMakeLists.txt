add_library(heddle_ptx STATIC
  body_parser.cpp constants.cpp declarations.cpp instructions.cpp layout.cpp lexer.cpp module.cpp
  parser.cpp)
target_link_libraries(heddle_ptx PRIVATE heddle_fmt heddle_xxhash)
