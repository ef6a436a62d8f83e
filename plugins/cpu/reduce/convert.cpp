#include "plugins/cpu/reduce/convert.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "core/algebra/prelude.h"
#include "core/operators/stored_types.h"
#include "plugins/cpu/reduce/targets.h"
#include "riffle/plugin_algebra.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/reduce/convert.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::cpu::HWY_NAMESPACE {
namespace {

namespace algebra = riffle_op::algebra;
using riffle_op::Bool;

template <class From, class To, class Monoid = algebra::Converting>
void convert(const void* from, std::size_t count, void* to) {
  const auto* HWY_RESTRICT items = static_cast<const From*>(from);
  auto* HWY_RESTRICT results = static_cast<To*>(to);
  for (std::size_t at = 0; at < count; ++at) {
    const To result = algebra::stored_as<To, Monoid>(riffle_op::value_of(items[at]));
    if constexpr (std::is_class_v<To>) {
      results[at].bits = result.bits;  // GCC vectorises no copy of a struct.
    } else {
      results[at] = result;
    }
  }
}

// Pairs that give the same bits share a loop. It is null where there is nothing to do.
template <class From, class To>
Conversion::Step integer_step(bool saturates) {
  using Limits = std::numeric_limits<From>;
  using Bits = std::make_unsigned_t<To>;
  if constexpr (!std::in_range<To>(Limits::min()) || !std::in_range<To>(Limits::max())) {
    if (saturates) return convert<From, To, algebra::Min>;
  }
  if constexpr (sizeof(To) > sizeof(From)) {
    return convert<From, Bits>;
  } else if constexpr (sizeof(To) < sizeof(From)) {
    return convert<std::make_unsigned_t<From>, Bits>;
  } else {
    return nullptr;
  }
}

// Conversion::add asks for a 16-bit float only with a float32, and for no bool as `From`.
template <class From, class To>
Conversion::Step step(bool saturates) {
  constexpr bool kAsked =
      std::is_same_v<From, float> || std::is_same_v<To, float> ||
      (std::is_arithmetic_v<From> && (std::is_arithmetic_v<To> || std::is_same_v<To, Bool>));
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    return integer_step<From, To>(saturates);
  } else if constexpr (kAsked && !std::is_same_v<From, To> && !std::is_same_v<From, Bool>) {
    return convert<From, To>;
  } else {
    return nullptr;
  }
}

}  // namespace

Conversion::Step find_step(std::uint32_t from, std::uint32_t to, bool saturates) {
  using riffle::detail::with_stored_type;
  return with_stored_type(from, [&]<class From>() {
    return with_stored_type(to, [&]<class To>() { return step<From, To>(saturates); });
  });
}

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(find_step);

Conversion::Conversion(std::initializer_list<std::uint32_t> scalars, std::uint32_t monoid,
                       Simd simd)
    : from_bytes_(riffle_scalar_bytes(*scalars.begin())),
      to_bytes_(riffle_scalar_bytes(*std::rbegin(scalars))) {
  const bool saturates = monoid == RIFFLE_MONOID_MIN || monoid == RIFFLE_MONOID_MAX;
  std::uint32_t held = *scalars.begin();
  if (held == RIFFLE_BOOL) add(RIFFLE_UINT8, RIFFLE_BOOL, false, simd);
  for (const std::uint32_t scalar : scalars) {
    add(std::exchange(held, scalar), scalar, saturates, simd);
  }
}

void Conversion::add(std::uint32_t from, std::uint32_t to, bool saturates, Simd simd) {
  if (from == to) return;
  const auto push = [&](std::uint32_t next) {
    const Step step = RIFFLE_FOR_SIMD(simd, find_step)(std::exchange(from, next), next, saturates);
    if (step != nullptr) steps_.push_back(step);
  };
  const auto is_short = [](auto type) { return type == RIFFLE_FLOAT16 || type == RIFFLE_BFLOAT16; };
  if (from == RIFFLE_BOOL) from = RIFFLE_UINT8;
  if (is_short(from) || is_short(to)) push(RIFFLE_FLOAT32);
  push(to);
}

void Conversion::operator()(const void* from, std::size_t count, void* to) const {
  if (count == 0) return;
  if (steps_.size() == 1) return steps_[0](from, count, to);
  if (steps_.empty()) {
    std::memcpy(to, from, count * to_bytes_);
    return;
  }
  constexpr std::size_t kPiece = 512;
  alignas(kLineBytes) std::byte between[2][kPiece * sizeof(double)];
  for (std::size_t first = 0; first < count; first += kPiece) {
    const void* source = static_cast<const std::byte*>(from) + first * from_bytes_;
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      void* const result = at + 1 < steps_.size() ? between[at % 2]
                                                  : static_cast<std::byte*>(to) + first * to_bytes_;
      steps_[at](std::exchange(source, result), std::min(kPiece, count - first), result);
    }
  }
}

}  // namespace riffle::cpu
#endif
