// AMD's side of plugins/gpu/kernels/vendor.h. hipRTC compiles it, after its own built-in header.
//
// That header's wave width and integer types differ between releases, so this one uses neither.
#pragma once

// Every function from here on is a device function, the operator's helpers too.
#pragma clang force_cuda_host_device begin

#define RIFFLE_INLINE inline __attribute__((always_inline))
#define RIFFLE_LIBM(name) ::name
// HIP's own is a loop over bytes.
#define memcpy __builtin_memcpy
#define RIFFLE_HALF_TO_FLOAT ::riffle_gpu::half_to_float
// AMD bounds registers by the waves on each of a multiprocessor's four SIMDs.
#define RIFFLE_KERNEL(threads, blocks)                              \
  extern "C" __global__ void                                        \
      __attribute__((amdgpu_flat_work_group_size(threads, threads), \
                     amdgpu_waves_per_eu(((threads) / RIFFLE_WAVE * (blocks) + 3) / 4)))
#define RIFFLE_UNROLL _Pragma("unroll")
#define RIFFLE_NO_UNROLL _Pragma("nounroll")
#define RIFFLE_OPAQUE(word) asm volatile("" : "+v"(word))

// HIP 5's sqrtf may be an ulp out, which could put a row on another side than other backends do.
#if __clang_major__ < 18
RIFFLE_INLINE float rounded_sqrtf(float value) { return sqrt(static_cast<double>(value)); }
#define sqrtf rounded_sqrtf
#endif

namespace riffle_gpu {

#if RIFFLE_WAVE == 64
using LaneMask = unsigned long long;
#else
using LaneMask = unsigned;
#endif

extern __shared__ __attribute__((aligned(16))) char dynamic_lds[];

RIFFLE_INLINE unsigned thread_index() { return __builtin_amdgcn_workitem_id_x(); }
RIFFLE_INLINE unsigned block_index() { return __builtin_amdgcn_workgroup_id_x(); }
RIFFLE_INLINE unsigned block_count() { return gridDim.x; }

RIFFLE_INLINE void* shared_memory() { return dynamic_lds; }

RIFFLE_INLINE void barrier() { __syncthreads(); }
// Lanes run in lockstep, so only the compiler needs telling.
RIFFLE_INLINE void wave_sync() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
RIFFLE_INLINE unsigned shared_add(unsigned* to, unsigned value) {
  return __hip_atomic_fetch_add(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
}
RIFFLE_INLINE void shared_or(unsigned* to, unsigned bits) {
  __hip_atomic_fetch_or(to, bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
}
RIFFLE_INLINE unsigned shared_swap_if(unsigned* to, unsigned expected, unsigned value) {
  __hip_atomic_compare_exchange_strong(to, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                       __HIP_MEMORY_SCOPE_WORKGROUP);
  return expected;
}
// HIP's ballot has 64 bits at either width.
RIFFLE_INLINE LaneMask ballot(bool vote) { return static_cast<LaneMask>(__ballot(vote)); }
RIFFLE_INLINE unsigned shuffle(unsigned value, unsigned lane) {
  return __builtin_amdgcn_ds_bpermute(lane * 4, value);
}
RIFFLE_INLINE unsigned shuffle_up(unsigned value, unsigned distance) {
  const unsigned lane = thread_index() % RIFFLE_WAVE;
  return shuffle(value, lane < distance ? lane : lane - distance);
}
RIFFLE_INLINE unsigned wave_sum(unsigned value) {
  const unsigned lane = thread_index() % RIFFLE_WAVE;
  RIFFLE_UNROLL
  for (unsigned bit = RIFFLE_WAVE / 2; bit > 0; bit /= 2) value += shuffle(value, lane ^ bit);
  return value;
}

RIFFLE_INLINE unsigned popcount(unsigned word) { return __builtin_popcount(word); }
RIFFLE_INLINE unsigned popcount(unsigned long long word) { return __builtin_popcountll(word); }
RIFFLE_INLINE unsigned funnel_shift(unsigned low, unsigned high, unsigned bits) {
  return __builtin_amdgcn_alignbit(high, low, bits);
}
RIFFLE_INLINE float half_to_float(unsigned short bits) {
  return __builtin_bit_cast(_Float16, bits);
}

template <class Vector>
RIFFLE_INLINE Vector load_once(const Vector* from) {
  using Native = unsigned __attribute__((ext_vector_type(sizeof(Vector) / 4)));
  return __builtin_bit_cast(Vector,
                            __builtin_nontemporal_load(reinterpret_cast<const Native*>(from)));
}

// Relaxed, because on gfx942 an acquire or a release flushes the L2 cache.
RIFFLE_INLINE unsigned load_relaxed(const unsigned* from) {
  return __hip_atomic_load(from, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
RIFFLE_INLINE void store_relaxed(unsigned* to, unsigned value) {
  __hip_atomic_store(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
RIFFLE_INLINE void store_relaxed(unsigned long long* to, unsigned long long value) {
  __hip_atomic_store(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
RIFFLE_INLINE unsigned long long atomic_add(unsigned long long* to, unsigned long long value) {
  return __hip_atomic_fetch_add(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
RIFFLE_INLINE void atomic_max(unsigned long long* to, unsigned long long value) {
  __hip_atomic_fetch_max(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
RIFFLE_INLINE void fence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }

RIFFLE_INLINE void prefetch(const void*, unsigned) {}

// Early gfx908 needs a polling wave to sleep.
RIFFLE_INLINE void pause() { __builtin_amdgcn_s_sleep(1); }

// A stream's kernels never overlap.
RIFFLE_INLINE void await_previous_kernel() {}

}  // namespace riffle_gpu
