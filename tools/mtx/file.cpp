#include "tools/mtx/file.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "tools/parallel.h"

namespace riffle::cli {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

struct Census {
  std::int64_t lines = 0;
  std::int64_t entries = 0;
};

// Only a line that starts with a blank or a '%' can lack an entry. Most chunks have none, and are
// counted by a loop that the compiler vectorises, with counters of one byte.
Census take_census(std::string_view text) {
  constexpr std::size_t kBlock = 192;
  Census census{.lines = 1};
  bool plain = text.front() > '%';
  for (std::size_t first = 1; first < text.size(); first += kBlock) {
    const std::size_t last = std::min(first + kBlock, text.size());
    std::uint8_t starts = 0;
    std::uint8_t doubts = 0;
#pragma omp simd reduction(+ : starts, doubts)
    for (std::size_t at = first; at < last; ++at) {
      const std::uint8_t start = text[at - 1] == '\n' ? 1 : 0;
      starts += start;
      doubts += text[at] <= '%' ? start : 0;
    }
    census.lines += starts;
    plain &= doubts == 0;
  }
  if (plain) return {census.lines, census.lines};
  for (Scanner lines(text, 0); lines.find_data(); lines.skip_line()) ++census.entries;
  return census;
}

[[noreturn]] void refuse_index(const Scanner& line, const char* role, std::int64_t index,
                               std::int64_t count) {
  line.refuse(fmt::format("{} is {}, outside 1 to {}{}", role, index, count,
                          index == 0 ? "; Matrix Market counts from 1" : ""));
}

void take_index(Scanner& line, const char* role, std::int64_t count, bool wide, void* indices,
                std::int64_t entry) {
  const auto index = line.number<std::int64_t>(role);
  if (index < 1 || index > count) refuse_index(line, role, index, count);
  if (wide) {
    static_cast<std::int64_t*>(indices)[entry] = index - 1;
  } else {
    static_cast<std::int32_t*>(indices)[entry] = static_cast<std::int32_t>(index - 1);
  }
}

std::uint64_t take_value(Scanner& line, const MtxHeader& header) {
  switch (header.field) {
    case Field::real:
      return std::bit_cast<std::uint64_t>(line.number<double>("the value"));
    case Field::integer: {
      const auto value = line.number<std::int64_t>("the value");
      if (header.symmetry == Symmetry::skew && value == std::numeric_limits<std::int64_t>::min()) {
        line.refuse("the value's mirror image, 2^63, does not fit 64 bits");
      }
      return value;
    }
    case Field::unsigned_integer:
      return line.number<std::uint64_t>("the value");
    case Field::complex: {
      const auto real = line.number<double>("the real part");
      return line.number<double>("the imaginary part") != 0 || real != 0 ? 1 : 0;
    }
    case Field::pattern:
      break;
  }
  return 1;
}

}  // namespace

MtxFile::MtxFile(std::filesystem::path path)
    : path_(std::move(path)), mapping_(Mapping::read(path_)) {
  Scanner file(mapping_.text(), 1);
  try {
    header_ = take_mtx_header(file);
    find_chunks(file);
  } catch (const Error& error) {
    throw file_error(path_, error.what());
  }
}

Scalar MtxFile::value_type() const {
  if (header_.field == Field::real) return Scalar::float64;
  return header_.field == Field::unsigned_integer ? Scalar::uint64 : Scalar::int64;
}

void MtxFile::find_chunks(const Scanner& body) {
  for (std::string_view rest = body.rest(); !rest.empty();) {
    const std::size_t size = std::min(rest.find('\n', kChunkBytes), rest.size() - 1) + 1;
    chunks_.push_back({rest.substr(0, size)});
    rest.remove_prefix(size);
  }
  std::vector<Census> counts(chunks_.size());
  run_tasks(chunks_.size(), [&](std::size_t i) { counts[i] = take_census(chunks_[i].text); });

  Census before{.lines = body.line()};
  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    chunks_[i].first_line = before.lines;
    chunks_[i].first_entry = before.entries;
    if (before.entries + counts[i].entries > header_.entries) {
      Scanner lines(chunks_[i].text, before.lines);
      while (lines.find_data() && before.entries++ < header_.entries) lines.skip_line();
      lines.refuse(fmt::format("the file goes on past the {} entries that line {} claims",
                               header_.entries, header_.size_line));
    }
    before.lines += counts[i].lines;
    before.entries += counts[i].entries;
  }
  if (before.entries < header_.entries) {
    Scanner({}, before.lines - 1)
        .refuse(fmt::format("the file ends after {} of the {} entries that line {} claims; it may "
                            "have been cut short",
                            before.entries, header_.entries, header_.size_line));
  }
}

void MtxFile::read_chunk(const Chunk& chunk, const Destination& to) const {
  const MtxHeader header = header_;
  const char* const last_field = header.field == Field::pattern ? "the column" : "the value";
  Scanner line(chunk.text, chunk.first_line);
  for (std::int64_t entry = chunk.first_entry; line.find_data(); ++entry) {
    if (entry == header.entries) line.refuse("the file changed while it was read");
    if (!header.is_array) {
      take_index(line, "the row", header.rows, to.wide, to.rows, entry);
      take_index(line, "the column", header.columns, to.wide, to.columns, entry);
    }
    const std::uint64_t value = take_value(line, header);
    if (to.values != nullptr) to.values[entry] = value;
    line.end_line(last_field);
  }
}

void MtxFile::read(const Destination& to) const {
  try {
    run_tasks(chunks_.size(), [&](std::size_t i) { read_chunk(chunks_[i], to); });
  } catch (const Error& error) {
    throw file_error(path_, error.what());
  }
}

}  // namespace riffle::cli
