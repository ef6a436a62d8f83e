#include "tools/npy/header.h"

#include <fmt/format.h>

#include <map>

namespace riffle::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20;
constexpr std::size_t kDataAlignment = 64;

std::size_t length_bytes(int version) { return version == 1 ? 2 : 4; }

void expect_bytes(std::string_view file, std::size_t count, std::string_view part) {
  if (file.size() >= count) return;
  throw Error(ErrorCode::bad_file, fmt::format("is cut short: its {} needs {} bytes, and {} remain",
                                               part, count, file.size()));
}

std::string_view take(std::string_view& file, std::size_t count) {
  expect_bytes(file, count, "header");
  const std::string_view front = file.substr(0, count);
  file.remove_prefix(count);
  return front;
}

const char* describe_other_format(std::string_view file) {
  if (file.empty()) return "is empty; pass a .npy file, as numpy.save writes it";
  if (file.starts_with("PK")) {
    return "is a .npz (zip) archive of arrays; unzip it and pass the .npy files inside";
  }
  if (file.starts_with('\x80')) return "is a Python pickle; save the array with numpy.save instead";
  return "is not a .npy file; save the array with numpy.save";
}

NpyHeader parse_dict(std::string_view text) {
  const Literal dict = parse_literal(text);
  std::map<std::string_view, const Literal*> values;
  if (dict.kind == Literal::Kind::dict && dict.items.size() == 6) {
    for (std::size_t i = 0; i < 6; i += 2) values[dict.items[i].string] = &dict.items[i + 1];
  }
  const Literal* descr = values["descr"];
  const Literal* order = values["fortran_order"];
  const Literal* shape = values["shape"];
  if (!descr || !shape || !order || order->kind != Literal::Kind::boolean) {
    throw Error(ErrorCode::bad_file,
                "the header is damaged: it must hold exactly 'descr', 'shape' and 'fortran_order' "
                "(True or False)");
  }
  return {parse_dtype(*descr), parse_shape(*shape), order->integer != 0};
}

}  // namespace

NpyHeader take_npy_header(std::string_view& file) {
  if (!file.starts_with(kMagic)) throw Error(ErrorCode::bad_file, describe_other_format(file));
  file.remove_prefix(kMagic.size());
  const int major = static_cast<std::uint8_t>(take(file, 1)[0]);
  const int minor = static_cast<std::uint8_t>(take(file, 1)[0]);
  if (major < 1 || major > 3 || minor != 0) {
    throw Error(ErrorCode::bad_file,
                fmt::format("has .npy version {}.{}; Riffle reads 1.0, 2.0 and 3.0", major, minor));
  }
  std::size_t length = 0;
  for (std::size_t i = 0; i < length_bytes(major); ++i) {
    length |= std::size_t{static_cast<std::uint8_t>(take(file, 1)[0])} << (8 * i);
  }
  if (length > kMaxHeaderBytes) {
    throw Error(ErrorCode::bad_file,
                fmt::format("has a header of {} bytes; the limit is {}", length, kMaxHeaderBytes));
  }
  NpyHeader header = parse_dict(take(file, length));
  header.utf8 = major == 3;
  expect_bytes(file, header.data_bytes(), "data");
  return header;
}

std::string format_npy_header(const NpyHeader& header) {
  std::string dict = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},), }}",
                                 header.dtype.descr, fmt::join(header.shape, ", "));
  const int version = header.utf8 ? 3 : dict.size() + kDataAlignment > 0xffff ? 2 : 1;
  const std::size_t end = kMagic.size() + 2 + length_bytes(version) + dict.size();
  dict.append(kDataAlignment - 1 - end % kDataAlignment, ' ') += '\n';

  std::string text(kMagic);
  text += {static_cast<char>(version), '\0'};
  for (std::size_t i = 0; i < length_bytes(version); ++i) {
    text += static_cast<char>(dict.size() >> (8 * i));
  }
  return text + dict;
}

}  // namespace riffle::cli
