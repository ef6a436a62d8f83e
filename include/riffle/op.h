#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "riffle/buffer.h"

namespace riffle {

namespace detail {
struct OpShape;
}

/// A number, with its C++ type.
class Value {
 public:
  template <class T>
    requires(std::is_arithmetic_v<T> && sizeof(T) <= 8)
  Value(T value) : scalar_(Type::of<T>().scalar()), exact_(value) {
    std::memcpy(&bits_, &value, sizeof value);
  }

  Scalar scalar() const { return scalar_; }
  /// The value's bytes, at the start of a slot of 8.
  std::uint64_t bits() const { return bits_; }
  long double exact() const { return exact_; }

 private:
  Scalar scalar_;
  std::uint64_t bits_ = 0;
  long double exact_;
};

/// An immutable operator over the rows of a table: built in, or C++ text.
class RIFFLE_API Op {
 public:
  /// A C++ expression over the columns `x0`, `x1`, ... (`x` is `x0`). It may use the structs and
  /// functions of `definitions`. The text is trusted code, and is compiled at first use.
  explicit Op(std::string_view expression, std::string_view definitions = {});

  /// Comparisons of the first column with a value. They compare the two numbers exactly, whatever
  /// their types, and need no compiler on the CPU. NaN satisfies `not_equal` alone.
  static Op less(Value value);
  static Op less_equal(Value value);
  static Op greater(Value value);
  static Op greater_equal(Value value);
  static Op equal(Value value);
  static Op not_equal(Value value);

  /// Selects the rows whose flag, of any scalar type, is not zero. The flags are not moved.
  static Op flags(const Buffer& flags);

  /// A copy in which the text's parameter `name` has this value. A new value compiles nothing.
  [[nodiscard]] Op with(std::string_view name, Value value) const;

  /// A copy that reads `keys` as `x0`, `x1`, ... in place of the columns that move.
  [[nodiscard]] Op on(Columns keys) const;

 private:
  friend struct detail::Access;
  Op() = default;

  std::shared_ptr<const detail::OpShape> shape_;
  std::vector<Value> values_;
  std::vector<Buffer> keys_;
};

}  // namespace riffle
