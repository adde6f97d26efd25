// The programs in check/lessons, built into the command.
#pragma once

#include <string_view>

#include "check/report/finding.h"

namespace heddle::check {

std::string_view lessonOf(Kind kind);

}  // namespace heddle::check
