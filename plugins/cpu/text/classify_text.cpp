// Follows an operator's source, and is compiled with it at run time, with no headers. It defines
// riffle_classify, which is a Classify (see ../classify.h).
#include "core/operators/prelude.h"

#ifndef RIFFLE_HAS_OPERATOR
// What the operator's source defines, for the build's own check of this file.
namespace riffle_op {
struct Parameters {};
using Keys = List<float>;
bool evaluate(const Parameters& parameters, const float& key);
}  // namespace riffle_op
#endif

namespace riffle_cpu {

using riffle_op::List;
using riffle_op::Parameters;
using riffle_op::size_t;
using Word = __UINT64_TYPE__;

// Gathers the top bits of 64 bytes.
RIFFLE_INLINE Word pack(const char* flags) {
  Word word = 0;
#if defined(__AVX512BW__)
  using Bytes = char __attribute__((vector_size(64), may_alias));
  word = __builtin_ia32_cvtb2mask512(*reinterpret_cast<const Bytes*>(flags));
#elif defined(__AVX2__)
  using Bytes = char __attribute__((vector_size(32), may_alias));
  for (int at = 0; at < 64; at += 32) {
    const unsigned bits = __builtin_ia32_pmovmskb256(*reinterpret_cast<const Bytes*>(flags + at));
    word |= Word{bits} << at;
  }
#else
  for (int at = 0; at < 64; at += 8) {
    Word eight;
    __builtin_memcpy(&eight, flags + at, sizeof eight);
    word |= (eight & 0x8080808080808080U) * 0x0002040810204081U >> 56 << at;
  }
#endif
  return word;
}

// A wide record is left alone, since the operator may read little of it.
template <class Key>
RIFFLE_INLINE void prefetch(const Key* keys, size_t distance) {
  if constexpr (sizeof(Key) <= 16) {
    for (size_t line = 0; line < sizeof(Key); ++line) {
      __builtin_prefetch(reinterpret_cast<const char*>(keys) + distance + 64 * line, 0, 2);
    }
  }
}

// Bytes first and bits after, because compilers vectorise that loop and not one that shifts.
template <class... Key>
RIFFLE_INLINE Word classify_word(const Parameters& parameters, size_t rows, const Key*... keys) {
  alignas(64) char flags[64] = {};
  for (size_t row = 0; row < rows; ++row) {
    flags[row] = static_cast<char>(riffle_op::evaluate(parameters, keys[row]...) ? -1 : 0);
  }
  return pack(flags);
}

struct Rows {
  size_t first;
  size_t count;
  size_t prefetch_bytes;
  Word* mask;
};

template <class... Key>
RIFFLE_INLINE size_t classify(List<>, const Parameters& parameters, const Rows& rows,
                              const void* const*, const Key*... keys) {
  size_t selected = 0;
  size_t row = 0;
  Word* mask = rows.mask;
  for (; row + 64 <= rows.count; row += 64, ++mask) {
    (prefetch(keys + row, rows.prefetch_bytes), ...);
    *mask = classify_word(parameters, 64, (keys + row)...);
    selected += __builtin_popcountll(*mask);
  }
  if (row < rows.count) {
    *mask = classify_word(parameters, rows.count % 64, (keys + row)...);
    selected += __builtin_popcountll(*mask);
  }
  return selected;
}

// Gives the columns their types, one at a time.
template <class Next, class... Later, class... Key>
RIFFLE_INLINE size_t classify(List<Next, Later...>, const Parameters& parameters, const Rows& rows,
                              const void* const* columns, const Key*... keys) {
  return classify(List<Later...>{}, parameters, rows, columns + 1, keys...,
                  static_cast<const Next*>(*columns) + rows.first);
}

extern "C" __attribute__((visibility("default"), flatten)) size_t
riffle_classify(const Word* slots, const void* const* keys, size_t first, size_t rows,
                size_t prefetch_bytes, Word* mask) {
  Parameters parameters{};
  if (!__is_empty(Parameters)) __builtin_memcpy(&parameters, slots, sizeof parameters);
  return classify(riffle_op::Keys{}, parameters, {first, rows, prefetch_bytes, mask}, keys);
}

}  // namespace riffle_cpu
