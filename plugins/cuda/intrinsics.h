// NVIDIA's side of plugins/gpu/kernels/vendor.h. NVRTC compiles it, with no headers.
#pragma once

#define RIFFLE_INLINE __forceinline__
#define RIFFLE_LIBM(name) ::name
#define RIFFLE_HALF_TO_FLOAT ::riffle_gpu::half_to_float
#define RIFFLE_KERNEL(threads, blocks) extern "C" __global__ void __launch_bounds__(threads, blocks)
#define RIFFLE_UNROLL _Pragma("unroll")
#define RIFFLE_NO_UNROLL _Pragma("unroll 1")
#define RIFFLE_OPAQUE(word) asm volatile("" : "+r"(word))

namespace riffle_gpu {

using LaneMask = unsigned;
constexpr LaneMask kAllLanes = ~0U;

RIFFLE_INLINE unsigned thread_index() { return threadIdx.x; }
RIFFLE_INLINE unsigned block_index() { return blockIdx.x; }
RIFFLE_INLINE unsigned block_count() { return gridDim.x; }

RIFFLE_INLINE void* shared_memory() {
  extern __shared__ uint4 memory[];
  return memory;
}

RIFFLE_INLINE void barrier() { __syncthreads(); }
RIFFLE_INLINE void wave_sync() { __syncwarp(); }
RIFFLE_INLINE unsigned shared_add(unsigned* to, unsigned value) { return atomicAdd(to, value); }
RIFFLE_INLINE void shared_or(unsigned* to, unsigned bits) { atomicOr(to, bits); }
RIFFLE_INLINE unsigned shared_swap_if(unsigned* to, unsigned expected, unsigned value) {
  return atomicCAS(to, expected, value);
}
RIFFLE_INLINE LaneMask ballot(bool vote) { return __ballot_sync(kAllLanes, vote); }
RIFFLE_INLINE unsigned shuffle(unsigned value, unsigned lane) {
  return __shfl_sync(kAllLanes, value, lane);
}
RIFFLE_INLINE unsigned shuffle_up(unsigned value, unsigned distance) {
  return __shfl_up_sync(kAllLanes, value, distance);
}
RIFFLE_INLINE unsigned wave_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  RIFFLE_UNROLL
  for (int bit = 16; bit > 0; bit /= 2) value += __shfl_xor_sync(kAllLanes, value, bit);
  return value;
#endif
}

RIFFLE_INLINE unsigned popcount(unsigned word) { return __popc(word); }
RIFFLE_INLINE unsigned popcount(unsigned long long word) { return __popcll(word); }
RIFFLE_INLINE unsigned funnel_shift(unsigned low, unsigned high, unsigned bits) {
  return __funnelshift_r(low, high, bits);
}
RIFFLE_INLINE float half_to_float(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

// Narrow items are bound by instruction count, and the compiler's own code for these takes twice as
// many as predicated adds do.
#define RIFFLE_OWN_STAGING

RIFFLE_INLINE unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}
template <class T>
RIFFLE_INLINE T* shared_at(unsigned address) {
  return static_cast<T*>(__cvta_shared_to_generic(address));
}

RIFFLE_INLINE unsigned byte_of(unsigned word, unsigned index) {
  unsigned byte;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(byte) : "r"(word), "r"(0x4440 + index));
  __builtin_assume(byte < 256);
  return byte;
}

template <int Step>
RIFFLE_INLINE void advance_if(unsigned word, unsigned bit, unsigned& cursor) {
  asm("{ .reg .pred set; .reg .b32 bit; and.b32 bit, %1, %2; setp.ne.u32 set, bit, 0;"
      "@set add.s32 %0, %0, %3; }"
      : "+r"(cursor)
      : "r"(word), "r"(bit), "n"(Step));
}

template <int FrontStep, int BackStep>
RIFFLE_INLINE unsigned advance_either(unsigned word, unsigned bit, unsigned& front,
                                      unsigned& back) {
  unsigned cursor;
  asm("{ .reg .pred set; .reg .b32 bit; and.b32 bit, %3, %4; setp.ne.u32 set, bit, 0;"
      "selp.b32 %0, %1, %2, set; @set add.s32 %1, %1, %5; @!set add.s32 %2, %2, %6; }"
      : "=r"(cursor), "+r"(front), "+r"(back)
      : "r"(word), "r"(bit), "n"(FrontStep), "n"(BackStep));
  return cursor;
}

// The logic pipe bounds this. A multiplication by a -1 that the assembler cannot see complements a
// ballot on the other pipe, and one instruction joins three masks.
template <unsigned Bits>
RIFFLE_INLINE LaneMask matching_lanes(unsigned word, unsigned first) {
  unsigned minus_one;
  asm("{ .reg .b32 low, high; mov.u32 low, %%lanemask_le; mov.u32 high, %%lanemask_gt;"
      "or.b32 %0, low, high; }"
      : "=r"(minus_one));
  LaneMask alike[Bits];
  RIFFLE_UNROLL
  for (unsigned bit = 0; bit < Bits; ++bit) {
    asm volatile(
        "{ .reg .pred set; .reg .b32 bit; and.b32 bit, %1, %2; setp.ne.u32 set, bit, 0;"
        "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set mad.lo.s32 %0, %0, %3, %3; }"
        : "=r"(alike[bit])
        : "r"(word), "r"(1U << (first + bit)), "r"(minus_one));
  }
  LaneMask peers = alike[0];
  RIFFLE_UNROLL
  for (unsigned bit = 1; bit + 1 < Bits; bit += 2) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(alike[bit]), "r"(alike[bit + 1]));
  }
  return Bits % 2 == 0 ? peers & alike[Bits - 1] : peers;
}

template <class Vector>
RIFFLE_INLINE Vector load_once(const Vector* from) {
  Vector vector;
  unsigned* parts = vector.parts;
  if constexpr (sizeof vector == 16) {
    asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(parts[0]), "=r"(parts[1]), "=r"(parts[2]), "=r"(parts[3])
                 : "l"(from));
  } else if constexpr (sizeof vector == 8) {
    asm volatile("ld.global.L1::no_allocate.v2.u32 {%0, %1}, [%2];"
                 : "=r"(parts[0]), "=r"(parts[1])
                 : "l"(from));
  } else {
    asm volatile("ld.global.L1::no_allocate.u32 %0, [%1];" : "=r"(parts[0]) : "l"(from));
  }
  return vector;
}

RIFFLE_INLINE unsigned load_relaxed(const unsigned* from) {
  unsigned value;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
  return value;
}
RIFFLE_INLINE void store_relaxed(unsigned* to, unsigned value) {
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(to), "r"(value) : "memory");
}
RIFFLE_INLINE void store_relaxed(unsigned long long* to, unsigned long long value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}
RIFFLE_INLINE unsigned long long atomic_add(unsigned long long* to, unsigned long long value) {
  return atomicAdd(to, value);
}
RIFFLE_INLINE void atomic_max(unsigned long long* to, unsigned long long value) {
  atomicMax(to, value);
}
RIFFLE_INLINE void fence() { __threadfence(); }

RIFFLE_INLINE void prefetch(const void* address, unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(address), "r"(bytes));
#endif
}

// A poll's trip to L2 is pause enough.
RIFFLE_INLINE void pause() {}

RIFFLE_INLINE void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

}  // namespace riffle_gpu
