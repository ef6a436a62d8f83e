#include "tools/mtx/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "riffle/error.h"

namespace riffle::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kBanner = "%%matrixmarket";
constexpr std::array kObjectNames{"matrix"sv};
constexpr std::array kFormatNames{"coordinate"sv, "array"sv};
constexpr std::array kSymmetryNames{"general"sv, "symmetric"sv, "skew-symmetric"sv, "hermitian"sv};

// What users pass by mistake, by its first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kOtherFiles{{
    {"\x1f\x8b", "is compressed with gzip; unpack it first, with gunzip or tar"},
    {"BZh", "is compressed with bzip2; unpack it first"},
    {"\xfd\x37zXZ", "is compressed with xz; unpack it first"},
    {"\x28\xb5\x2f\xfd", "is compressed with zstd; unpack it first"},
    {"PK\3\4", "is a zip or .npz archive; unpack it, or save the matrix with scipy.io.mmwrite"},
    {"\x93NUMPY", "is a .npy array; save the matrix with scipy.io.mmwrite"},
    {"MATLAB", "is a MATLAB file; save the matrix with mmwrite"},
    {"\xff\xfe", "is UTF-16 text; save it as UTF-8"},
    {"\xfe\xff", "is UTF-16 text; save it as UTF-8"},
}};

bool same_letters(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, {}, [](unsigned char c) { return std::tolower(c); });
}

std::size_t choose(const Scanner& file, std::string_view word, const char* role,
                   std::span<const std::string_view> names) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return same_letters(word, name); });
  if (found == names.end()) {
    file.refuse(fmt::format("the banner's {} is {}; it may be {}", role,
                            word.empty() ? "missing" : quote_word(word), fmt::join(names, ", ")));
  }
  return found - names.begin();
}

// Some writers leave out one of the percent signs.
void find_banner(Scanner& file) {
  for (const auto& [start, problem] : kOtherFiles) {
    if (file.rest().starts_with(start)) throw Error(ErrorCode::bad_file, std::string(problem));
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (file.rest().starts_with(kByteOrderMark))
    file = {file.rest().substr(kByteOrderMark.size()), 1};
  for (; !file.rest().empty(); file.skip_line()) {
    const std::string_view word = file.word();
    if (same_letters(word, kBanner) || same_letters(word, kBanner.substr(1))) return;
    if (same_letters(word.substr(0, kBanner.size()), kBanner)) {
      file.refuse(fmt::format("{} needs plain spaces between its words", quote_word(word)));
    }
    if (word.empty() || word.starts_with('%')) continue;
    file.refuse(
        fmt::format("{} comes before any banner; a Matrix Market file starts with a line "
                    "such as '%%MatrixMarket matrix coordinate real general'",
                    quote_word(word)));
  }
  throw Error(ErrorCode::bad_file, "is empty, or has no '%%MatrixMarket' banner");
}

void take_banner(Scanner& file, MtxHeader& header) {
  find_banner(file);
  choose(file, file.word(), "object", kObjectNames);
  header.is_array = choose(file, file.word(), "format", kFormatNames) == 1;
  if (const std::string_view field = file.word(); !same_letters(field, "double")) {
    header.field = static_cast<Field>(choose(file, field, "field", kFieldNames));
  }
  header.symmetry = static_cast<Symmetry>(choose(file, file.word(), "symmetry", kSymmetryNames));
  const bool pattern = header.field == Field::pattern;
  if (header.is_array && pattern) file.refuse("an array lists values, so it cannot be a pattern");
  if (header.symmetry == Symmetry::skew && (pattern || header.field == Field::unsigned_integer)) {
    file.refuse("a skew-symmetric matrix needs values with signs");
  }
  const std::string_view rest = file.rest();
  if (rest.starts_with('\r') && rest.find_first_not_of('\r') != rest.find('\n')) {
    file.refuse("the line ends with a carriage return alone; save the file with LF or CRLF");
  }
  file.end_line("the symmetry");
}

std::int64_t take_count(Scanner& file, const char* role) {
  const auto count = file.number<std::int64_t>(role);
  if (count < 0) file.refuse(fmt::format("{} is {}, below 0", role, count));
  return count;
}

std::int64_t array_entries(const Scanner& file, const MtxHeader& header) {
  std::int64_t all = 0;
  if (__builtin_mul_overflow(header.rows, header.columns, &all)) {
    file.refuse("the size line claims 2^63 entries or more");
  }
  if (header.symmetry == Symmetry::general) return all;
  return (all - header.rows) / 2 + (header.symmetry == Symmetry::skew ? 0 : header.rows);
}

}  // namespace

MtxHeader take_mtx_header(Scanner& file) {
  MtxHeader header;
  take_banner(file, header);
  if (!file.find_data()) file.refuse("the file ends before its size line");
  header.size_line = file.line();
  header.rows = take_count(file, "the number of rows");
  header.columns = take_count(file, "the number of columns");
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    file.refuse(fmt::format("a {} matrix must be square, not {} x {}",
                            kSymmetryNames.at(static_cast<std::size_t>(header.symmetry)),
                            header.rows, header.columns));
  }
  header.entries =
      header.is_array ? array_entries(file, header) : take_count(file, "the number of entries");
  file.end_line("the sizes");
  return header;
}

}  // namespace riffle::cli
