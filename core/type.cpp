#include "riffle/type.h"

#include "core/fail.h"

namespace riffle {

using detail::refuse;

Type Type::row(Scalar scalar, std::size_t length) {
  Type type(scalar);
  if (length == 0 || length > kMaxBytes / type.bytes()) {
    refuse("a record of {} {} is not allowed: a record holds from 1 to {} bytes", length,
           type.name(), kMaxBytes);
  }
  type.length_ = static_cast<std::uint32_t>(length);
  return type;
}

Type Type::record(std::size_t bytes, std::size_t alignment) {
  if (!std::has_single_bit(alignment) || bytes % alignment != 0) {
    refuse("a record's alignment, {}, must be a power of two that divides its {} bytes", alignment,
           bytes);
  }
  const std::size_t word = std::min<std::size_t>(alignment, 8);
  constexpr std::array kUnsigned{Scalar::uint8, Scalar::uint16, Scalar::uint32, Scalar::uint64};
  return row(kUnsigned.at(std::countr_zero(word)), bytes / word);
}

std::string Type::name() const {
  constexpr std::array kNames{"bool",     "int8",    "uint8",  "int16",  "uint16",
                              "int32",    "uint32",  "int64",  "uint64", "float16",
                              "bfloat16", "float32", "float64"};
  const char* scalar = kNames.at(static_cast<std::size_t>(scalar_));
  return is_record() ? fmt::format("{}[{}]", scalar, length_) : scalar;
}

}  // namespace riffle
