#include "tools/npy/dtype.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace riffle::cli {
namespace {

using Kind = Literal::Kind;

constexpr std::size_t kMaxDimensions = 64;

constexpr std::array<std::pair<std::string_view, Scalar>, 14> kScalars{{
    {"b1", Scalar::boolean},
    {"i1", Scalar::int8},
    {"u1", Scalar::uint8},
    {"i2", Scalar::int16},
    {"u2", Scalar::uint16},
    {"i4", Scalar::int32},
    {"u4", Scalar::uint32},
    {"i8", Scalar::int64},
    {"u8", Scalar::uint64},
    {"f2", Scalar::float16},
    {"f4", Scalar::float32},
    {"f8", Scalar::float64},
    {"M8", Scalar::int64},
    {"m8", Scalar::int64},
}};

[[noreturn]] void refuse(const std::string& problem) { throw Error(ErrorCode::bad_file, problem); }

[[noreturn]] void refuse_size() { refuse("the header claims 2^63 bytes or more"); }

[[noreturn]] void refuse_unknown(const Literal& descr) {
  refuse(fmt::format("the header has an unknown dtype, {:.80}", descr.source));
}

// A code such as '<f4', '|S12' or '>M8[ns]'.
Dtype parse_code(const Literal& descr) {
  std::string_view code = descr.string;
  Dtype dtype;
  dtype.swapped = code.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.starts_with('O')) {
    refuse("holds pickled Python objects; convert them with astype() to numbers or strings");
  }
  if (code.starts_with('c')) {
    refuse("holds complex numbers; save .real and .imag as separate arrays");
  }
  if (code.starts_with('M') || code.starts_with('m')) {
    dtype.time = code.starts_with('M') ? Dtype::Time::date : Dtype::Time::span;
    code = code.substr(0, code.find('['));
  }

  const auto* known = std::ranges::find(kScalars, code, &decltype(kScalars)::value_type::first);
  if (known != kScalars.end()) {
    dtype.scalar = known->second;
  } else if (code.find_first_of("SUV") == 0 || code == "f12" || code == "f16") {
    dtype.scalar = code.front() == 'U' ? Scalar::uint32 : Scalar::uint8;
    dtype.is_row = true;
  } else {
    refuse_unknown(descr);
  }

  std::uint32_t size = 0;
  const auto [end, error] = std::from_chars(code.data() + 1, code.data() + code.size(), size);
  if (error != std::errc{} || end != code.data() + code.size()) refuse_unknown(descr);
  dtype.bytes = std::int64_t{size} * (code.front() == 'U' ? 4 : 1);
  dtype.swapped = dtype.swapped && Type(dtype.scalar).bytes() > 1;
  return dtype;
}

// A list of (name, dtype) or (name, dtype, shape). Padding is listed too, as nameless fields.
Dtype parse_fields(const Literal& descr) {
  Dtype dtype;
  dtype.is_row = true;
  for (const Literal& field : descr.items) {
    const auto& parts = field.items;
    if (field.kind != Kind::tuple || parts.size() < 2 || parts.size() > 3) refuse_unknown(field);
    std::int64_t bytes = parse_dtype(parts[1]).bytes;
    if (parts.size() == 3) bytes = array_bytes(parse_shape(parts[2]), bytes);
    if (__builtin_add_overflow(dtype.bytes, bytes, &dtype.bytes)) refuse_size();
  }
  return dtype;
}

}  // namespace

Dtype parse_dtype(const Literal& descr) {
  if (descr.kind != Kind::string && descr.kind != Kind::list) refuse_unknown(descr);
  Dtype dtype = descr.kind == Kind::string ? parse_code(descr) : parse_fields(descr);
  dtype.descr = descr.source;
  return dtype;
}

std::vector<std::int64_t> parse_shape(const Literal& shape) {
  const auto is_size = [](const Literal& item) { return item.kind == Kind::integer; };
  if (shape.kind != Kind::tuple || !std::ranges::all_of(shape.items, is_size)) {
    refuse(fmt::format("the header's shape is {:.80}, not a tuple of sizes", shape.source));
  }
  if (shape.items.size() > kMaxDimensions) {
    refuse(fmt::format("has {} dimensions; the limit is {}", shape.items.size(), kMaxDimensions));
  }
  std::vector<std::int64_t> sizes(shape.items.size());
  std::ranges::transform(shape.items, sizes.begin(), &Literal::integer);
  return sizes;
}

std::int64_t array_bytes(std::span<const std::int64_t> shape, std::int64_t element_bytes) {
  std::int64_t bytes = element_bytes;
  for (const std::int64_t size : shape) {
    if (__builtin_mul_overflow(bytes, size, &bytes)) refuse_size();
  }
  return bytes;
}

}  // namespace riffle::cli
