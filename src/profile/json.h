// Reports and GPU models as JSON values.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "profile/report.h"

namespace heddle::profile {

using Json = nlohmann::ordered_json;

Json toJson(const Report& report);
Gpu gpuFromJson(const Json& json);

// JSON must be Unicode, so a name that is not UTF-8 is taken to be Latin-1.
std::string toUtf8(std::string_view bytes);

}  // namespace heddle::profile
