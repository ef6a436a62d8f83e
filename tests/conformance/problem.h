// Inputs for the two-way primitives, with the rows that they must select.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "riffle/op.h"
#include "tests/support/table.h"

namespace riffle::test {

using Selection = std::vector<std::uint8_t>;

struct Problem {
  Table columns;
  Op op;
  Selection selected;  // For each row, whether the operator selects it.
  Table keys = {};     // For Op::on, if there are any.
  bool flags = false;  // Whether Op::flags of the one key stands in for `op`.

  std::int64_t rows() const { return std::ssize(selected); }
};

Selection mask_of(std::int64_t rows, const std::function<bool(std::int64_t)>& selects);

enum class Pattern { half, none, all, first, last, one, all_but_one, few, most, alternate, runs };
inline constexpr std::array<std::string_view, 11> kPatternNames{
    "half",        "none", "all",  "first",     "last", "one",
    "all but one", "few",  "most", "alternate", "runs"};

// Random columns, of which the first is an unsigned integer that Op::less selects in this pattern.
Problem make_problem(const std::vector<Type>& types, std::int64_t rows, Random& random,
                     Pattern pattern = Pattern::half);

// The tables that most tests use, so that they share kernels.
std::vector<Type> plain_table();
std::vector<Type> mixed_table();

}  // namespace riffle::test
