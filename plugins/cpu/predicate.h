// A plan's operator, ready to run: built in, or compiled from its text.
#pragma once

#include <optional>

#include "plugins/cpu/classify.h"
#include "plugins/cpu/text/library.h"

namespace riffle::cpu {

class Predicate {
 public:
  Predicate(const riffle_signature& signature, Simd simd, const riffle_cache& cache);

  // See Classify.
  std::size_t operator()(const riffle_call& call, std::size_t first, std::size_t rows,
                         std::size_t prefetch_bytes, std::uint64_t* mask) const {
    return classify_(call.parameters, call.keys, first, rows, prefetch_bytes, mask);
  }

 private:
  std::optional<Library> library_;
  Classify classify_;
};

}  // namespace riffle::cpu
