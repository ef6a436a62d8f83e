#include "plugins/gpu/loop_streams.h"

#include <algorithm>
#include <exception>

namespace riffle::gpu {

SideStreams::~SideStreams() {
  for (const Set& set : sets_) {
    for (riffle_stream stream : set.streams) device_.destroy_stream(stream);
  }
}

void SideStreams::spread(riffle_stream caller, std::size_t count, const Work& work) {
  const std::lock_guard lock(mutex_);
  Set& set = set_for(caller);
  set.caller = caller;
  set.thread = std::this_thread::get_id();
  while (set.streams.size() < count) set.streams.push_back(device_.create_side_stream());
  const std::span streams(set.streams.data(), count);

  order(caller, streams);
  std::exception_ptr failure;
  try {
    work(streams);
  } catch (...) {
    failure = std::current_exception();
  }
  for (riffle_stream stream : streams) order(stream, {&caller, 1});
  if (failure) std::rethrow_exception(failure);
}

// Streams that one caller shares with another make it wait for the other's work, so each has a set
// of its own, up to a limit. A graph's capture holds a set until it ends, and nobody else may use
// that.
SideStreams::Set& SideStreams::set_for(riffle_stream caller) {
  constexpr std::size_t kMostIdleSets = 4;
  auto found = std::ranges::find_if(sets_, [&](const Set& set) {
    return set.caller == caller && set.thread == std::this_thread::get_id();
  });
  if (found == sets_.end() && sets_.size() >= kMostIdleSets) {
    found = std::ranges::find_if(sets_, [&](const Set& set) {
      return set.streams.empty() || !device_.capturing(set.streams[0]);
    });
  }
  if (found == sets_.end()) return sets_.emplace_back();
  std::rotate(found, found + 1, sets_.end());  // The least recently used comes first.
  return sets_.back();
}

void SideStreams::order(riffle_stream earlier, std::span<const riffle_stream> later) {
  const auto destroy = [&](riffle_event* event) { device_.destroy_event(event); };
  const std::unique_ptr<riffle_event, decltype(destroy)> event(device_.record(earlier), destroy);
  for (riffle_stream stream : later) device_.wait(stream, event.get());
}

}  // namespace riffle::gpu
