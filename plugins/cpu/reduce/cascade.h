// A running total with the error of a tree sum.
#pragma once

#include <cstring>
#include <utility>

#include "plugins/cpu/reduce/built_in.h"

namespace riffle::cpu {

// Room for one accumulator of any type.
struct alignas(16) Accumulator {
  std::byte bytes[RIFFLE_MAX_ACCUMULATOR_BYTES];
};

// It counts in binary: each set bit of the count stands for the total of that many values.
class Cascade {
 public:
  // `start` precedes the values. Without one, the identity does.
  Cascade(const FoldKernels& folds, std::size_t bytes, const void* start = nullptr)
      : combine_(folds.combine), bytes_(bytes) {
    if (start != nullptr) {
      std::memcpy(&levels_[0].through, start, bytes);
    } else {
      folds.identity(&levels_[0].through);
    }
  }

  void add(const void* value) {
    for (std::size_t carry = count_++; carry % 2 != 0; carry /= 2) {
      Accumulator* const own = &levels_[depth_--].own;
      combine_(own, std::exchange(value, own), own);
    }
    Level& level = levels_[++depth_];
    if (value != &level.own) std::memcpy(&level.own, value, bytes_);
    combine_(&levels_[depth_ - 1].through, &level.own, &level.through);
  }

  // Valid until the next `add`.
  const void* total() const { return &levels_[depth_].through; }

 private:
  struct Level {
    Accumulator own;
    Accumulator through;  // With all the earlier levels.
  };

  decltype(FoldKernels::combine) combine_;
  std::size_t bytes_;
  std::size_t count_ = 0;
  std::size_t depth_ = 0;
  Level levels_[48];
};

}  // namespace riffle::cpu
