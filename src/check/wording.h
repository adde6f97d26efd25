// The phrases that findings are made of.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "check/races.h"
#include "check/state.h"

namespace heddle::check {

// One side of a finding: a thread of a launch at one of its lines, or else a host call.
struct Actor {
  const Operation* operation = nullptr;
  unsigned line = 0;
  unsigned thread = 0;
  std::optional<std::uint64_t> block;
};

struct MemoryUse {
  Address address = 0;
  unsigned bytes = 0;  // 0 for a range.
  bool writes = false;
};

// "blur<<<4, (16,16)>>>"
std::string describeLaunch(const std::string& kernel, const device::Dim3& grid,
                           const device::Dim3& block, std::size_t sharedBytes);

Actor actorOf(const State& state, Record record);
// Tells its place from others.
std::uint64_t keyOf(const Actor& actor);
std::string nameOfThread(const Actor& actor);  // "thread (3,0,0)", "a copy"
Location locate(State& state, const Actor& actor, std::string label);
Location locate(State& state, const Occasion& occasion, std::string label);

// A finding at the actor's line, with its thread, block and launch. `deed` is "read".
Finding findingAt(State& state, const Actor& actor, std::string_view deed);
Finding findingAt(State& state, const HostStack& stack, std::string label);
// Adds the launch's line, as context.
void addLaunch(State& state, Finding& finding, const Actor& actor);

std::string nameOf(State& state, const Identity& object);  // "`d_out`", "an allocation"
// "element 1000 of `d_out`"
std::string describeElement(State& state, const Identity& object, const MemoryUse& use);
// "1000 floats allocated at main.cu:31"
std::string describeExtent(State& state, const Identity& object, unsigned accessBytes);

void reportRace(State& state, const Race& race, const Actor& actor, const Identity& object,
                const MemoryUse& use);
void reportOutOfBounds(State& state, const Actor& actor, const Identity& object,
                       const MemoryUse& use);
// For an address that no live object holds. `object` is the nearest, if there is one.
void reportStrayAccess(State& state, const Actor& actor, const Object* object,
                       const MemoryUse& use);
void reportMisaligned(State& state, const Actor& actor, const Identity& object,
                      const MemoryUse& use, unsigned alignment);
// `outcome` ends the sentence "it ...": "decides a branch".
void reportUndefined(State& state, const Actor& actor, Tag origin, std::string_view outcome);

}  // namespace heddle::check
