// Compiles one NVRTC program.
#pragma once

#include <nvrtc.h>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace heddle::nvrtc {

struct File {
  std::string name;
  std::string text;
};

struct Sources {
  File main;
  std::vector<File> headers;
  std::vector<std::string> nameExpressions;
};

struct Products {
  nvrtcResult result = NVRTC_SUCCESS;
  std::string log;
  std::string ptx;
  std::string cubin;
  std::map<std::string, std::string> loweredNames;
};

Products compile(const Sources& sources, std::span<const char* const> options);

}  // namespace heddle::nvrtc
