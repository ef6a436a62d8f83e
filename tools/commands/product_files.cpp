#include "tools/commands/product_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/mtx/load.h"

namespace riffle::cli {
namespace {

[[noreturn]] void refuse_shape(const MtxFile& file, std::string_view problem) {
  const MtxHeader& header = file.header();
  throw file_error(file.path(),
                   fmt::format("line {}: the matrix is {} x {}, but {}", header.size_line,
                               header.rows, header.columns, problem));
}

void check_product(const MtxFile& a, const MtxFile& b, const MtxFile& mask) {
  if (b.header().rows != a.header().columns) {
    refuse_shape(b, fmt::format("needs a row for each of the {} columns of {}", a.header().columns,
                                a.path().string()));
  }
  if (mask.header().rows != a.header().rows || mask.header().columns != b.header().columns) {
    refuse_shape(mask, fmt::format("a mask must have the product's shape, {} x {}", a.header().rows,
                                   b.header().columns));
  }
}

// Each of the result's rows and columns takes memory, even with no entries.
void check_extent(const std::vector<MtxFile>& files) {
  constexpr std::int64_t kAlwaysAllowed = std::int64_t{1} << 26;
  constexpr std::int64_t kForEachEntry = 16;
  std::int64_t entries = 0;
  for (const MtxFile& file : files) entries += file.header().entries;
  const std::int64_t limit = kAlwaysAllowed + kForEachEntry * entries;
  if (const MtxHeader& result = files.back().header();
      std::max(result.rows, result.columns) > limit) {
    refuse_shape(files.back(),
                 fmt::format("the limit for {} entries is {} rows or columns (2^26, and {} for "
                             "each entry); renumber them without the empty ones",
                             entries, limit, kForEachEntry));
  }
}

}  // namespace

ProductFiles::ProductFiles(const Call& call) : call_(call) {
  for (const auto& path : call.files) files_.emplace_back(path);
  if (!call.mask.empty()) {
    files_.emplace_back(call.mask);
    check_product(files_[0], files_[1], files_[2]);
  } else if (files_[0].header().rows != files_[0].header().columns) {
    refuse_shape(files_[0], "a graph's must be square");
  }
  check_extent(files_);
}

ProductArguments ProductFiles::load(const Stream& stream, ProgressLine& progress) const {
  const auto read = [&](const MtxFile& file, Role role) {
    progress.update("reading " + file.path().string());
    return load_matrix(stream, file, role);
  };
  if (call_.mask.empty()) {
    const Matrix graph = read(files_[0], Role::graph);
    progress.update("ordering the vertices");
    const Matrix lower = lower_by_degree(stream, graph);
    return {lower, lower, lower, Semiring::plus_pair()};
  }
  return {read(files_[0], Role::operand), read(files_[1], Role::transposed_operand),
          Mask::valued(read(files_[2], call_.valued_mask ? Role::valued_mask : Role::mask)),
          Semiring::named(call_.semiring)};
}

}  // namespace riffle::cli
