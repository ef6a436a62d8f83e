// The fiber executor's side of plugins/gpu/kernels/vendor.h, for the host's compiler.
//
// One thread runs at a time, until it calls a hook. So a new wave collective is a function of what
// `gather` returns, an atomic on device memory is plain code after `before_read` or `before_write`,
// and an atomic on shared memory is plain code alone.
#pragma once

#include "tests/fiber/hooks.h"

#define RIFFLE_EXPORT extern "C" __attribute__((visibility("default")))
#define RIFFLE_INLINE inline
#define RIFFLE_LIBM(name) __builtin_##name
#define RIFFLE_KERNEL(threads, blocks) RIFFLE_EXPORT void
#define RIFFLE_UNROLL
#define RIFFLE_NO_UNROLL
#define RIFFLE_OPAQUE(word) static_cast<void>(word)
#define RIFFLE_GENERATIONS 3

namespace riffle_gpu {

using riffle_fiber::Site;

inline const riffle_fiber::Hooks* hooks;

#if RIFFLE_WAVE == 64
using LaneMask = unsigned long long;
#else
using LaneMask = unsigned;
#endif

inline unsigned thread_index() { return hooks->thread; }
inline unsigned block_index() { return hooks->block; }
inline unsigned block_count() { return hooks->blocks; }
inline void* shared_memory() { return hooks->shared; }

inline void barrier(Site site = Site::here()) { hooks->barrier(site); }
inline void wave_sync(Site site = Site::here()) { hooks->gather(0, site); }
inline LaneMask ballot(bool vote, Site site = Site::here()) {
  return static_cast<LaneMask>(hooks->gather(vote ? 1 : 0, site).nonzero);
}
inline unsigned shuffle(unsigned value, unsigned lane, Site site = Site::here()) {
  if (lane >= RIFFLE_WAVE) hooks->fail("a shuffle from outside the wave", site);
  return hooks->gather(value, site).values[lane];
}
inline unsigned shuffle_up(unsigned value, unsigned distance, Site site = Site::here()) {
  const unsigned lane = thread_index() % RIFFLE_WAVE;
  return shuffle(value, lane < distance ? lane : lane - distance, site);
}
inline unsigned wave_sum(unsigned value, Site site = Site::here()) {
  return hooks->gather(value, site).sum;
}

inline unsigned popcount(unsigned word) { return __builtin_popcount(word); }
inline unsigned popcount(unsigned long long word) { return __builtin_popcountll(word); }
inline unsigned funnel_shift(unsigned low, unsigned high, unsigned bits) {
  return static_cast<unsigned>((static_cast<unsigned long long>(high) << 32 | low) >> bits % 32);
}

template <class T>
T load_once(const T* from) {
  return *from;
}
template <class T>
T load_relaxed(const T* from) {
  hooks->before_read();
  return *from;
}
template <class T, class Value>
void store_relaxed(T* to, Value value) {
  hooks->before_write();
  *to = value;
}
template <class T, class Value>
T atomic_add(T* to, Value value) {
  hooks->before_write();
  const T before = *to;
  *to += value;
  return before;
}

inline void atomic_max(unsigned long long* to, unsigned long long value) {
  hooks->before_write();
  if (*to < value) *to = value;
}
inline unsigned shared_add(unsigned* to, unsigned value) { return (*to += value) - value; }
inline void shared_or(unsigned* to, unsigned bits) { *to |= bits; }
inline unsigned shared_swap_if(unsigned* to, unsigned expected, unsigned value) {
  const unsigned before = *to;
  if (before == expected) *to = value;
  return before;
}

// Touches both ends, so that a range outside an allocation is caught.
inline void prefetch(const void* address, unsigned bytes) {
  const auto* from = static_cast<const volatile char*>(address);
  static_cast<void>(from[0] + from[bytes - 1]);
}
inline void fence() {}
inline void pause(Site site = Site::here()) { hooks->pause(site); }
inline void await_previous_kernel() {}

}  // namespace riffle_gpu

RIFFLE_EXPORT __attribute__((used)) inline void riffle_fiber_attach(
    const riffle_fiber::Hooks* hooks) {
  riffle_gpu::hooks = hooks;
}

// The compiler's -fsanitize checks call these, with a record that starts with a Site.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define RIFFLE_ON_CHECK(check, problem, ...)                                                     \
  extern "C" __attribute__((used)) inline void __ubsan_handle_##check(void* site, __VA_ARGS__) { \
    riffle_gpu::hooks->fail(problem, *static_cast<riffle_fiber::Site*>(site));                   \
  }
RIFFLE_ON_CHECK(type_mismatch_v1, "a misaligned access", void*)
RIFFLE_ON_CHECK(shift_out_of_bounds, "a shift by the word's width or more", void*, void*)
RIFFLE_ON_CHECK(out_of_bounds, "an index outside its array", void*)
// NOLINTEND(bugprone-reserved-identifier)
