#include "check/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <regex>

namespace heddle::check {
namespace {

struct ElementType {
  std::string_view spelling;
  unsigned bytes;
};

constexpr auto kElementTypes = std::to_array<ElementType>({
    {"float", 4},         {"double", 8},
    {"int", 4},           {"unsigned int", 4},
    {"char", 1},          {"signed char", 1},
    {"unsigned char", 1}, {"bool", 1},
    {"short", 2},         {"unsigned short", 2},
    {"long", 8},          {"unsigned long", 8},
    {"long long", 8},     {"unsigned long long", 8},
    {"float2", 8},        {"float3", 12},
    {"float4", 16},       {"double2", 16},
    {"int2", 8},          {"int4", 16},
    {"uint4", 16},        {"uchar3", 3},
    {"uchar4", 4},        {"__half", 2},
});

// The start of the statement that made an allocation.
std::string statementOf(State& state, const Identity& object) {
  constexpr std::size_t kLongestSearched = 400;
  if (!object.isAllocation()) return "";
  return state.places.statementAt(locate(state, object.made, "")).substr(0, kLongestSearched);
}

// Null if the object's type is unknown, or is the user's own.
const ElementType* elementTypeOf(State& state, const Identity& object) {
  const std::string statement = object.elementType.empty() ? statementOf(state, object) : "";
  const auto* found = std::ranges::find_if(kElementTypes, [&](const ElementType& type) {
    return type.spelling == object.elementType ||
           statement.find(fmt::format("sizeof({})", type.spelling)) != std::string::npos;
  });
  return found != kElementTypes.end() ? found : nullptr;
}

// 0 if the object is better told in bytes.
unsigned elementBytesOf(State& state, const Identity& object, unsigned accessBytes) {
  if (const ElementType* type = elementTypeOf(state, object)) return type->bytes;
  const bool isStructure = !object.elementType.empty() || object.home == Home::Local;
  return isStructure && object.name.empty() ? 0 : accessBytes;
}

std::vector<std::uint32_t> coordinates(std::uint64_t number, const device::Dim3& shape) {
  return {std::uint32_t(number % shape[0]), std::uint32_t(number / shape[0] % shape[1]),
          std::uint32_t(number / shape[0] / shape[1])};
}

std::string describeShape(const device::Dim3& shape) {
  if (shape[1] == 1 && shape[2] == 1) return std::to_string(shape[0]);
  return fmt::format("({})", fmt::join(std::span(shape).first(shape[2] == 1 ? 2 : 3), ","));
}

// A library's kernels have pages of template arguments.
std::string shortened(const std::string& name) {
  constexpr std::size_t kLongestName = 60;
  if (name.size() <= kLongestName) return name;
  const std::string plain = name.substr(0, name.find('<'));
  return plain.substr(plain.rfind(':') + 1);
}

// Only the source knows what the program calls an allocation: cudaMalloc((void**)&d_out, ...).
std::string nameInStatement(const std::string& statement) {
  static const auto* const patterns = new std::array{
      std::regex(
          R"(\bcu\w*(?:alloc|Alloc|Register)\w*\s*\(\s*(?:\([^()]*\*\s*\)|\w+_cast<[^()]*>)?[\s(]*&?[\s(]*([A-Za-z_](?:[\w.\[\]]|->)*))"),
      std::regex(
          R"(\b([A-Za-z_](?:[\w.\[\]]|->)*)\s*=\s*(?:\([^()]*\)|\w+_cast<[^()]*>\s*\()?\s*(?:malloc|new)\b)"),
      std::regex(R"(_vector\s*<[^;=]*?>\s+(\w+)\s*[({=])")};
  for (const std::regex& pattern : *patterns) {
    if (std::smatch match; std::regex_search(statement, match, pattern)) return match[1];
  }
  return "";
}

}  // namespace

std::string describeLaunch(const std::string& kernel, const device::Dim3& grid,
                           const device::Dim3& block, std::size_t sharedBytes) {
  return fmt::format("{}<<<{}, {}{}>>>", shortened(kernel), describeShape(grid),
                     describeShape(block),
                     sharedBytes != 0 ? fmt::format(", {}", sharedBytes) : "");
}

Actor actorOf(const State& state, Record record) {
  const Time time = record::timeOf(record);
  const Operation* operation = state.timeline.operationAt(time);
  return {operation, record::lineOf(record), record::threadOf(record), operation->blockAt(time)};
}

std::uint64_t keyOf(const Actor& actor) {
  const Operation& operation = *actor.operation;
  if (!operation.kernel) return operation.stack.hash();
  return reinterpret_cast<std::uint64_t>(&operation.kernel->lines[actor.line]);
}

std::string nameOfThread(const Actor& actor) {
  if (!actor.operation->kernel) return actor.operation->name;
  return fmt::format("thread ({})",
                     fmt::join(coordinates(actor.thread, actor.operation->block), ","));
}

// A library's kernel is known to the user by the call that launched it.
Location locate(State& state, const Actor& actor, std::string label) {
  if (const auto& kernel = actor.operation->kernel) {
    const SourceLine& line = kernel->lines[actor.line];
    if (line.line != 0 && !isLibraryFile(line.file))
      return state.places.locate(line, std::move(label));
  }
  return state.places.locate(actor.operation->stack, std::move(label));
}

Location locate(State& state, const Occasion& occasion, std::string label) {
  return occasion.line.line != 0 ? state.places.locate(occasion.line, std::move(label))
                                 : state.places.locate(occasion.stack, std::move(label));
}

Finding findingAt(State& state, const Actor& actor, std::string_view deed) {
  const Operation& operation = *actor.operation;
  Finding finding = {
      .locations = {locate(state, actor, fmt::format("{} by {}", deed, nameOfThread(actor)))}};
  if (!operation.kernel) return finding;
  finding.kernel = operation.kernel->name;
  finding.block = coordinates(actor.block.value_or(0), operation.grid);
  finding.thread = coordinates(actor.thread, operation.block);
  finding.context =
      fmt::format("in block ({}) of {}", fmt::join(finding.block, ","), operation.name);
  return finding;
}

Finding findingAt(State& state, const HostStack& stack, std::string label) {
  Finding finding = {.locations = state.places.callersOf(stack)};
  finding.locations.insert(finding.locations.begin(), state.places.locate(stack, std::move(label)));
  return finding;
}

void addLaunch(State& state, Finding& finding, const Actor& actor) {
  if (!actor.operation->kernel) return;
  Location launch = state.places.locate(actor.operation->stack, "launched here");
  const bool isShown = std::ranges::any_of(finding.locations, [&](const Location& each) {
    return each.file == launch.file && each.line == launch.line;
  });
  if (!isShown && launch.line != 0) finding.locations.push_back(std::move(launch));
}

std::string nameOf(State& state, const Identity& object) {
  const std::string name =
      object.isAllocation() ? nameInStatement(statementOf(state, object)) : object.name;
  if (!name.empty()) return fmt::format("`{}`", name);
  switch (object.home) {
    case Home::Local: return "the thread's local variables";
    case Home::Parameters: return "the kernel's parameters";
    case Home::DynamicShared: return "the dynamic shared memory";
    default: return object.isAllocation() ? "an allocation" : "a string or a table";
  }
}

std::string describeElement(State& state, const Identity& object, const MemoryUse& use) {
  const auto offset = std::int64_t(use.address - object.base);
  const std::int64_t bytes = elementBytesOf(state, object, use.bytes);
  if (offset == 0 && (object.bytes == use.bytes || (use.bytes == 0 && object.bytes <= 8)))
    return nameOf(state, object);
  if (bytes == 0) return fmt::format("byte {} of {}", offset, nameOf(state, object));
  return fmt::format("element {} of {}", (offset < 0 ? offset - bytes + 1 : offset) / bytes,
                     nameOf(state, object));
}

std::string describeExtent(State& state, const Identity& object, unsigned accessBytes) {
  const unsigned bytes = elementBytesOf(state, object, accessBytes);
  const ElementType* type = elementTypeOf(state, object);
  const auto counted = [](std::uint64_t count, std::string_view thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
  };
  std::string size = counted(object.bytes, "byte");
  if (bytes > 1 && object.bytes % bytes == 0) {
    size = type != nullptr
               ? counted(object.bytes / bytes, type->spelling)
               : fmt::format("{} of {} bytes", counted(object.bytes / bytes, "element"), bytes);
  }
  switch (object.home) {
    case Home::Variable:
    case Home::ManagedVariable: return size + " in global memory";
    case Home::Constant: return size + " in constant memory";
    case Home::Shared: return size + " in shared memory";
    case Home::DynamicShared: return size + " of dynamic shared memory";
    case Home::Local:
    case Home::Parameters: return size + " in each thread";
    default:
      return fmt::format("{} {} at {}", size,
                         object.home == Home::Registered ? "registered" : "allocated",
                         locate(state, object.made, "").text());
  }
}

}  // namespace heddle::check
