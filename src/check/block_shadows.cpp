// The part of BlockMemory that carries undefined bytes between memory's tags and registers'
// shadows.
#include <string_view>
#include "check/block_memory.h"

namespace heddle::check {
namespace {

using device::Shadow;

// A shadow has a bit for each of 8 bytes. In a wider access, each stands for several.
unsigned bytesPerBit(unsigned accessBytes) { return std::max(1U, accessBytes / 8); }

}  // namespace

std::uint32_t BlockMemory::shadowOf(const Step& step, const Page& page, unsigned lane) {
  const Address address = step.event.addresses[lane];
  const unsigned stride = bytesPerBit(step.bytes);
  std::uint32_t bytes = 0;
  Tag tag = kDefined;
  for (unsigned bit = 0; bit < step.bytes / stride; ++bit) {
    const Tag each = page.tagAt(address + Address{bit} * stride);
    if (each == kDefined) continue;
    bytes |= 1U << bit;
    tag = each;
  }
  if (bytes == 0) return 0;
  if (tag == kNeverWritten) {
    const Object& object = *step.object;
    const Origins::Key key = {
        keyOf(actorAt(step.event, lane)),
        object.isAllocation() ? object.made.stack.hash() : std::hash<std::string>()(object.name)};
    tag = state_.origins.find(key, [&] {
      return Origin{
          .object = object.home == Home::Local ? localExtentOf(step, lane) : Identity(object),
          .address = address,
          .accessBytes = step.bytes,
          .read = launch_.kernel().lines[step.site.line]};
    });
  }
  return std::uint32_t{tag} << Shadow::kOriginShift | bytes;
}

Tag BlockMemory::originOf(std::uint32_t shadow) {
  const Tag tag = (shadow >> Shadow::kOriginShift) & Shadow::kLargestNumber;
  const unsigned line = shadow >> Shadow::kLineShift;
  if (line == 0 || state_.origins[tag].isComputed) return tag;
  const Actor at = {launch_.operation.get(), line};
  return state_.origins.find({keyOf(at), 0, tag}, [&] {
    Origin origin = state_.origins[tag];
    origin.computed = launch_.kernel().lines[line];
    origin.isComputed = true;
    return origin;
  });
}

// Idle lanes compute with garbage in shared and local memory all the time. In global memory, it
// has become a result.
void BlockMemory::storeShadow(const Step& step, Page& page, unsigned lane) {
  const Address address = step.event.addresses[lane];
  const std::uint32_t shadow = step.event.shadows[lane];
  page.setTags(address, step.bytes, kDefined);
  if (shadow == 0) return;
  const Tag tag = originOf(shadow);
  const bool isComputed = shadow >> Shadow::kLineShift != 0 || state_.origins[tag].isComputed;
  if (isComputed && step.object->home < Home::Shared) {
    reportUndefined(state_, actorAt(step.event, lane), tag, "goes into a result");
    return;
  }
  const unsigned stride = bytesPerBit(step.bytes);
  for (unsigned bit = 0; bit < step.bytes / stride; ++bit) {
    if ((shadow >> bit & 1) != 0) page.setTags(address + Address{bit} * stride, stride, tag);
  }
}

void BlockMemory::useShadows(const WarpEvent& event, std::string_view outcome) {
  forEachLane(event.lanes, [&](unsigned lane) {
    if (const std::uint32_t shadow = event.shadows[lane])
      reportUndefined(state_, actorAt(event, lane), originOf(shadow), outcome);
  });
}

}  // namespace heddle::check
