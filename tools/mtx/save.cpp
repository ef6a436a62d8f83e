#include "tools/mtx/save.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "tools/mtx/header.h"
#include "tools/parallel.h"

namespace riffle::cli {
namespace {

template <class Index, class Value>
std::vector<std::string> format_as(const Stream& stream, const Matrix& matrix, Field field) {
  constexpr std::size_t kPieceEntries = 1 << 15;
  constexpr std::size_t kNumberBytes = 25;  // The longest of any type, and the byte after it.
  const auto offsets = stream.download<Index>(matrix.offsets());
  const auto indices = stream.download<Index>(matrix.indices());
  const auto values = stream.download<Value>(matrix.values().as(Type::of<Value>()));

  std::vector<std::string> pieces(1 + (indices.size() + kPieceEntries - 1) / kPieceEntries);
  pieces[0] = fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n",
                          kFieldNames.at(static_cast<std::size_t>(field)), matrix.rows(),
                          matrix.columns(), matrix.entries());
  run_tasks(pieces.size() - 1, [&](std::size_t piece) {
    const auto first = static_cast<Index>(piece * kPieceEntries);
    const auto last = static_cast<Index>(std::min(first + kPieceEntries, indices.size()));
    thread_local std::vector<char> text(kPieceEntries * 3 * kNumberBytes);
    char* end = text.data();
    const auto put = [&](auto number, char after) {
      end = std::to_chars(end, end + kNumberBytes, number).ptr;
      *end++ = after;
    };
    // Counted from 1, a row's number is that of the offset that ends it.
    auto row = std::ranges::upper_bound(offsets, first) - offsets.begin();
    for (Index at = first; at < last; ++at) {
      while (offsets[row] <= at) ++row;
      put(row, ' ');
      put(indices[at] + 1, ' ');
      put(values[at], '\n');
    }
    pieces[piece + 1].assign(text.data(), end);
  });
  return pieces;
}

template <class Index>
std::vector<std::string> format_with(const Stream& stream, const Matrix& matrix) {
  switch (matrix.values().type().scalar()) {
    case Scalar::boolean:
      return format_as<Index, std::uint8_t>(stream, matrix, Field::integer);
    case Scalar::int64:
      return format_as<Index, std::int64_t>(stream, matrix, Field::integer);
    case Scalar::uint64:
      return format_as<Index, std::uint64_t>(stream, matrix, Field::unsigned_integer);
    default:
      return format_as<Index, double>(stream, matrix, Field::real);
  }
}

}  // namespace

std::vector<std::string> format_matrix(const Stream& stream, const Matrix& matrix) {
  return matrix.indices().type() == Scalar::int32 ? format_with<std::int32_t>(stream, matrix)
                                                  : format_with<std::int64_t>(stream, matrix);
}

}  // namespace riffle::cli
