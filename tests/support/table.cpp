#include "tests/support/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

namespace riffle::test {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

template <class T>
T load(const std::uint8_t* from) {
  T item;
  std::memcpy(&item, from, sizeof item);
  return item;
}

// IEEE 754's definition, for a 16-bit float with this many bits of fraction.
long double short_float(std::uint16_t bits, int fraction_bits) {
  const int all_ones = 0x7fff >> fraction_bits;
  const int exponent = (bits & 0x7fff) >> fraction_bits;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  const long double sign = bits >> 15 != 0 ? -1 : 1;
  if (exponent == all_ones) return fraction != 0 ? NAN : sign * INFINITY;
  const int significand = exponent != 0 ? fraction + (1 << fraction_bits) : fraction;
  return std::ldexp(sign * significand, std::max(exponent, 1) - all_ones / 2 - fraction_bits);
}

std::string hex(const Column& column, std::int64_t row) {
  const std::span item(column.at(row), std::min<std::size_t>(column.type.bytes(), 32));
  return fmt::format("{:02x}", fmt::join(item, " "));
}

// A sum of hashes of whole rows, which their order does not change.
std::uint64_t fingerprint(const Table& table, std::int64_t first, std::int64_t last) {
  std::uint64_t sum = 0;
  std::string whole;
  for (std::int64_t row = first; row < last; ++row) {
    whole.clear();
    for (const Column& column : table) {
      whole.append(reinterpret_cast<const char*>(column.at(row)), column.type.bytes());
    }
    sum += std::hash<std::string>{}(whole);
  }
  return sum;
}

}  // namespace

std::int64_t draw(Random& random, std::int64_t low, std::int64_t high) {
  return std::uniform_int_distribution(low, high)(random);
}

long double Column::number(std::int64_t row, std::size_t index) const {
  const std::uint8_t* from = at(row) + index * type.alignment();
  switch (type.scalar()) {  // clang-format off
    case Scalar::boolean: return *from != 0 ? 1 : 0;
    case Scalar::int8: return load<std::int8_t>(from);
    case Scalar::uint8: return *from;
    case Scalar::int16: return load<std::int16_t>(from);
    case Scalar::uint16: return load<std::uint16_t>(from);
    case Scalar::int32: return load<std::int32_t>(from);
    case Scalar::uint32: return load<std::uint32_t>(from);
    case Scalar::int64: return load<std::int64_t>(from);
    case Scalar::uint64: return load<std::uint64_t>(from);
    case Scalar::float16: return short_float(load<std::uint16_t>(from), 10);
    case Scalar::bfloat16: return short_float(load<std::uint16_t>(from), 7);
    case Scalar::float32: return load<float>(from);
    case Scalar::float64: break;
  }  // clang-format on
  return load<double>(from);
}

Column integer_column(Type type, const Rows& numbers) {
  static_assert(std::endian::native == std::endian::little);
  Column column{type, std::vector<std::uint8_t>(numbers.size() * type.bytes())};
  for (std::int64_t row = 0; row < std::ssize(numbers); ++row) {
    std::memcpy(column.at(row), &numbers[row], type.bytes());
  }
  return column;
}

Column random_column(Type type, std::int64_t rows, Random& random) {
  const std::size_t bytes = rows * type.bytes();
  std::vector<std::uint64_t> words(bytes / 8 + 1);
  std::generate(words.begin(), words.end(), std::ref(random));
  Column column = column_of(words, type);
  column.bytes.resize(bytes);
  return column;
}

Table random_table(const std::vector<Type>& types, std::int64_t rows, Random& random) {
  Table table;
  for (const Type type : types) table.push_back(random_column(type, rows, random));
  return table;
}

Table gather(const Table& table, std::span<const std::int64_t> rows) {
  Table gathered;
  for (const Column& column : table) {
    const std::size_t width = column.type.bytes();
    gathered.push_back({column.type, std::vector<std::uint8_t>(rows.size() * width)});
    std::uint8_t* to = gathered.back().bytes.data();
    for (const std::int64_t row : rows) to = std::copy_n(column.at(row), width, to);
  }
  return gathered;
}

Buffer upload(const Stream& stream, const Column& column) {
  Buffer buffer = stream.allocate(column.type, column.rows());
  stream.upload(column.bytes.data(), buffer);
  return buffer;
}

Column download(const Stream& stream, const Buffer& buffer) {
  Column column{buffer.type(), std::vector<std::uint8_t>(buffer.bytes())};
  stream.download(buffer, column.bytes.data());
  return column;
}

Table download(const Stream& stream, Columns buffers, std::int64_t rows) {
  Table table;
  for (const Buffer& buffer : buffers) table.push_back(download(stream, buffer.slice(0, rows)));
  return table;
}

testing::AssertionResult same_rows(const Table& actual, const Table& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " columns, not " << expected.size();
  }
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const Column& got = actual[index];
    const Column& want = expected[index];
    if (got.type != want.type || got.rows() != want.rows()) {
      return testing::AssertionFailure()
             << fmt::format("column {} has {} rows of {}, not {} of {}", index, got.rows(),
                            got.type.name(), want.rows(), want.type.name());
    }
    if (got.bytes == want.bytes) continue;
    const auto byte = std::mismatch(got.bytes.begin(), got.bytes.end(), want.bytes.begin()).first;
    const auto row = static_cast<std::int64_t>((byte - got.bytes.begin()) / got.type.bytes());
    return testing::AssertionFailure()
           << fmt::format("column {} ({}) first differs at row {} of {}: [{}], not [{}]", index,
                          got.type.name(), row, got.rows(), hex(got, row), hex(want, row));
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult same_rows_in_any_order(const Table& actual, const Table& expected,
                                                std::int64_t first, std::int64_t last) {
  if (fingerprint(actual, first, last) == fingerprint(expected, first, last)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << fmt::format("rows [{}, {}) are no permutation of the right rows", first, last);
}

}  // namespace riffle::test
