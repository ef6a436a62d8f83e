// An algebra as steps over a tile: a run of rows whose accumulators fit the first-level cache.
#pragma once

#include <optional>

#include "plugins/cpu/policy.h"
#include "plugins/cpu/reduce/built_in.h"
#include "plugins/cpu/reduce/convert.h"
#include "plugins/cpu/text/library.h"

namespace riffle::cpu {

struct alignas(kLineBytes) TileRoom {
  std::byte bytes[kMaxTileBytes];
};

class TileSteps {
 public:
  TileSteps(const riffle_signature& signature, const Policy& policy, const riffle_cache& cache);

  // The terms of a tile's rows: in `room`, unless the key already holds them.
  const void* terms(const riffle_call& call, std::size_t first, std::size_t count,
                    TileRoom& room) const;

  void fold(const riffle_call& call, std::size_t first, std::size_t count, void* total) const;

  // Whether accumulators can be written at this place of the output, with no `finish`.
  bool can_write(const void* output) const { return !to_output_.needed() && is_aligned(output); }
  void finish(const void* accumulators, std::size_t count, void* output) const;

  FoldKernels folds{};
  std::size_t accumulator_bytes;

 private:
  using TextTerms = void (*)(const std::uint64_t* parameters, const void* const* keys,
                             std::size_t first, std::size_t count, void* terms);
  struct Key {
    std::size_t bytes;
    Conversion to_accumulator;
  };

  // A struct may need more alignment than the record that holds it.
  bool is_aligned(const void* accumulators) const;
  const void* converted(const Key& key, const void* column, std::size_t first, std::size_t count,
                        TileRoom& room) const;

  riffle_algebra algebra_;
  std::vector<Key> keys_;  // Of a built-in term.
  Conversion to_output_;
  Multiply multiply_ = nullptr;
  FoldRows fold_rows_ = nullptr;
  std::optional<Library> library_;
  TextTerms text_terms_ = nullptr;
};

}  // namespace riffle::cpu
