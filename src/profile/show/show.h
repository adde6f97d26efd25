// The ways of showing a report. Each returns the whole text.
#pragma once

#include <string>

#include "profile/report.h"

namespace heddle::profile {

// `title` names the program.
std::string showScreen(const Report& report, const std::string& title, bool colours);
std::string showPage(const Report& report, const std::string& title);
std::string showTrace(const Report& report);
std::string showComparison(const Report& before, const Report& after, bool colours);

}  // namespace heddle::profile
