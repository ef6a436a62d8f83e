// Tables in host memory, as bytes, so that one reference serves every type.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <random>
#include <span>
#include <vector>

#include "riffle/stream.h"

namespace riffle::test {

using Random = std::mt19937_64;
using Rows = std::vector<std::int64_t>;

// Uniform over [low, high].
std::int64_t draw(Random& random, std::int64_t low, std::int64_t high);

struct Column {
  Type type;
  std::vector<std::uint8_t> bytes;

  std::int64_t rows() const { return static_cast<std::int64_t>(bytes.size() / type.bytes()); }
  std::uint8_t* at(std::int64_t row) { return bytes.data() + row * type.bytes(); }
  const std::uint8_t* at(std::int64_t row) const { return bytes.data() + row * type.bytes(); }

  // The bytes that start an item.
  template <class T>
  T get(std::int64_t row) const {
    T item;
    std::memcpy(&item, at(row), sizeof item);
    return item;
  }
  // The number in a scalar item, or at `index` in a record. A long double holds each exactly.
  long double number(std::int64_t row, std::size_t index = 0) const;
};

using Table = std::vector<Column>;

template <class T>
Column column_of(const std::vector<T>& items, Type type = Type::of<T>()) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
  return {type, {first, first + items.size() * sizeof(T)}};
}

// The numbers as integers of this type, which keeps their low bytes.
Column integer_column(Type type, const Rows& numbers);

// Every bit is random, so floats include NaNs and subnormals, and bools are any byte.
Column random_column(Type type, std::int64_t rows, Random& random);
Table random_table(const std::vector<Type>& types, std::int64_t rows, Random& random);

Table gather(const Table& table, std::span<const std::int64_t> rows);

Buffer upload(const Stream& stream, const Column& column);
Column download(const Stream& stream, const Buffer& buffer);
// The first `rows` of each buffer.
Table download(const Stream& stream, Columns buffers, std::int64_t rows);

// Whether the tables hold the same bits. A failure shows the first row that differs.
testing::AssertionResult same_rows(const Table& actual, const Table& expected);
// Whether one permutation of the rows [first, last), applied to every column, makes them the same.
testing::AssertionResult same_rows_in_any_order(const Table& actual, const Table& expected,
                                                std::int64_t first, std::int64_t last);

}  // namespace riffle::test
