// An option has a long and a short name. Its value follows `=` or a space, or is the next option,
// and may also touch a one-letter name. Most options are nvcc's too, and it checks their values.

#include "libraries/nvrtc/options.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle::nvrtc {
namespace {

enum class Takes : std::uint8_t { Nothing, Value };

enum class Effect : std::uint8_t {
  Flag,   // nvcc has it under the same long name.
  Macro,  // It sets `macro`, which the headers or the compiler look at.
  None,   // It tunes NVIDIA's compiler, or allows what is always allowed here.
  Refused,
};

struct Option {
  std::string_view name;
  std::string_view shortName;
  Takes takes;
  Effect effect;
  std::string_view macro;
};

using enum Takes;
using enum Effect;

// clang-format off
constexpr auto kOptions = std::to_array<Option>({
  {"gpu-architecture", "arch", Value, Flag},
  {"relocatable-device-code", "rdc", Value, Flag},
  {"device-c", "dc", Nothing, Flag},
  {"device-w", "dw", Nothing, Flag},
  {"device-debug", "G", Nothing, Flag},
  {"generate-line-info", "lineinfo", Nothing, Flag},
  {"dopt", "dopt", Value, Flag},
  {"ptxas-options", "Xptxas", Value, Flag},
  {"maxrregcount", "maxrregcount", Value, Flag},
  {"ftz", "ftz", Value, Flag},
  {"prec-sqrt", "prec-sqrt", Value, Flag},
  {"prec-div", "prec-div", Value, Flag},
  {"fmad", "fmad", Value, Flag},
  {"use_fast_math", "use_fast_math", Nothing, Flag},
  {"define-macro", "D", Value, Flag},
  {"undefine-macro", "U", Value, Flag},
  {"include-path", "I", Value, Flag},
  {"pre-include", "include", Value, Flag},
  {"std", "std", Value, Flag},
  {"disable-warnings", "w", Nothing, Flag},
  {"restrict", "restrict", Nothing, Flag},
  {"device-as-default-execution-space", "default-device", Nothing, Macro, "__HEDDLE_DEFAULT_DEVICE__"},
  {"device-int128", "device-int128", Nothing, Macro, "__CUDACC_RTC_INT128__"},
  {"builtin-move-forward", "builtin-move-forward", Value, Macro, "__NV_BUILTIN_MOVE_FORWARD"},
  {"builtin-initializer-list", "builtin-initializer-list", Value, Macro, "__NV_BUILTIN_INITIALIZER_LIST"},
  {"no-source-include", "no-source-include", Nothing, None},
  {"extensible-whole-program", "ewp", Nothing, None},
  {"extra-device-vectorization", "extra-device-vectorization", Nothing, None},
  {"Ofast-compile", "Ofc", Value, None},
  {"split-compile", "split-compile", Value, None},
  {"jump-table-density", "jtd", Value, None},
  {"modify-stack-limit", "modify-stack-limit", Value, None},
  {"device-stack-protector", "device-stack-protector", Value, None},
  {"frandom-seed", "frandom-seed", Value, None},
  {"minimal", "minimal", Nothing, None},
  {"no-cache", "no-cache", Nothing, None},
  {"pch", "pch", Nothing, None},
  {"pch-dir", "pch-dir", Value, None},
  {"pch-verbose", "pch-verbose", Value, None},
  {"pch-messages", "pch-messages", Value, None},
  {"instantiate-templates-in-pch", "instantiate-templates-in-pch", Value, None},
  {"optimization-info", "opt-info", Value, None},
  {"display-error-number", "err-no", Nothing, None},
  {"no-display-error-number", "no-err-no", Nothing, None},
  {"diag-error", "diag-error", Value, None},
  {"diag-suppress", "diag-suppress", Value, None},
  {"diag-warn", "diag-warn", Value, None},
  {"brief-diagnostics", "brief-diag", Value, None},
  {"version-ident", "dQ", Value, None},
  {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, None},
  {"dlink-time-opt", "dlto", Nothing, Refused},
  {"gen-opt-lto", "gen-opt-lto", Nothing, Refused},
  {"optix-ir", "optix-ir", Nothing, Refused},
  {"device-float128", "device-float128", Nothing, Refused},
  {"create-pch", "create-pch", Value, Refused},
  {"use-pch", "use-pch", Value, Refused},
  {"time", "time", Value, Refused},
  {"fdevice-time-trace", "fdevice-time-trace", Value, Refused},
});
// clang-format on

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

struct Match {
  const Option* option = nullptr;
  std::optional<std::string_view> value;
};

Match findOption(std::string_view text) {
  if (!text.starts_with('-')) return {};
  text.remove_prefix(text.starts_with("--") ? 2 : 1);
  const std::string_view name = text.substr(0, text.find_first_of("= "));
  for (const Option& option : kOptions) {
    if (name != option.name && name != option.shortName) continue;
    if (name == text) return {&option};
    return option.takes == Value ? Match{&option, trimmed(text.substr(name.size() + 1))} : Match{};
  }
  for (const Option& option : kOptions) {
    if (option.takes == Value && option.shortName == text.substr(0, 1))
      return {&option, text.substr(1)};
  }
  return {};
}

void apply(const Option& option, std::string_view value, Settings& settings) {
  const std::string name(option.name);
  if (name == "gpu-architecture") settings.wantsCubin = value.starts_with("sm_");
  if (name == "no-source-include") settings.searchesSourceFolder = false;
  if (option.effect == Refused) {
    settings.problem = "Heddle does not support the option --" + name;
  } else if (option.effect == Flag) {
    settings.flags.push_back("--" + name + (option.takes == Value ? "=" + asOneItem(value) : ""));
  } else if (option.effect == Macro) {
    settings.flags.push_back((value == "false" ? "-U" : "-D") + std::string(option.macro));
  }
}

}  // namespace

std::string asOneItem(std::string_view value) {
  std::string escaped;
  for (const char c : value) escaped += c == ',' ? std::string("\\,") : std::string(1, c);
  return escaped;
}

Settings readOptions(std::span<const char* const> options) {
  Settings settings = {.flags = {"-D__CUDACC_RTC__", "-U__NVCC__", "-D__NV_BUILTIN_MOVE_FORWARD",
                                 "-D__NV_BUILTIN_INITIALIZER_LIST", "-Xcompiler=-nostdinc"}};
  for (auto next = options.begin(); next != options.end() && settings.problem.empty();) {
    const std::string text(trimmed(*next++));
    auto [option, value] = findOption(text);
    if (option != nullptr && option->takes == Value && !value && next != options.end()) {
      value = trimmed(*next++);
    }
    if (option == nullptr) {
      settings.problem = "unknown option '" + text + "'";
    } else if (option->takes == Value && !value) {
      settings.problem = "the option '" + text + "' needs a value";
    } else {
      apply(*option, value.value_or(""), settings);
    }
  }
  return settings;
}

}  // namespace heddle::nvrtc
