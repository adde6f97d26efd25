// The text of the source files that a report names.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace heddle::profile {

class Sources {
 public:
  // In UTF-8, without their endings. There are none if the file can't be read.
  const std::vector<std::string>& linesOf(const std::string& file);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace heddle::profile
