// The part of an Op that its kernels depend on: all but the parameters' values and the keys' data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/fingerprint.h"
#include "core/operators/comparison.h"
#include "riffle/type.h"

namespace riffle::detail {

struct OpShape {
  struct Parameter {
    std::string name;
    Scalar scalar;
  };

  std::optional<Comparison> comparison;  // Set for the built-in operators, which have no text.
  std::string expression;
  std::string definitions;
  std::vector<Parameter> parameters;
  std::vector<std::size_t> reads;  // The numbers of the columns that it reads, rising.
  Fingerprint fingerprint;
};

}  // namespace riffle::detail
