// The part of an Op that its kernels depend on: all but the parameters' values and the keys' data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/fingerprint.h"
#include "core/operators/comparison.h"
#include "riffle/plugin.h"
#include "riffle/type.h"

namespace riffle::detail {

struct OpShape {
  struct Parameter {
    std::string name;
    Scalar scalar;
  };

  std::uint32_t kind = RIFFLE_OPERATOR_TEXT;
  std::optional<Comparison> comparison;  // A comparison's text depends on its key, so it has none.
  std::string expression;
  std::string definitions;
  std::vector<Parameter> parameters;
  std::vector<std::size_t> reads;  // The numbers of the columns that are its keys.
  Fingerprint fingerprint;
};

// Refuses text that is empty, too long, or no C string.
void check_text(const char* role, const char* example, std::string_view expression,
                std::string_view definitions);

// Sets the fingerprint.
std::shared_ptr<const OpShape> seal(OpShape shape);

}  // namespace riffle::detail
