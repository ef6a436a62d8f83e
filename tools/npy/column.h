#pragma once

#include <filesystem>
#include <vector>

#include "riffle/explain.h"
#include "tools/files/mapping.h"
#include "tools/npy/header.h"

namespace riffle::cli {

/// A .npy file as a column, with a row for each index of its first axis. Opening one reads the
/// header alone.
class NpyColumn {
 public:
  /// With `elements`, each element of an array of numbers is a row, whatever the shape.
  enum class Rows { first_axis, elements };

  explicit NpyColumn(const std::filesystem::path& path, Rows rows = Rows::first_axis);

  const NpyHeader& header() const { return header_; }
  Type type() const { return type_; }
  std::int64_t rows() const { return rows_; }

  /// Leaves elements in Fortran order as they lie, for work that takes them in any order.
  void keep_order() { header_.fortran_order = false; }

  /// The rows, each contiguous and aligned, in the file's byte order. Only a file in Fortran order
  /// or with misaligned data is copied.
  const std::byte* stored();
  /// Some of the same in this machine's byte order, valid until the next call.
  const std::byte* native(std::int64_t first, std::int64_t count);
  const std::byte* native() { return native(0, rows_); }

 private:
  Mapping memory_;  ///< The file, or the copy that `stored` made.
  Mapping native_;
  const std::byte* data_ = nullptr;
  NpyHeader header_;
  Type type_;
  std::int64_t rows_ = 0;
};

/// Opens columns, and refuses those of different lengths.
std::vector<NpyColumn> open_table(const std::vector<std::filesystem::path>& paths);
/// Opens arrays of numbers with a row for each element, in the same order for all. Refuses shapes
/// that differ by more than axes of length 1.
std::vector<NpyColumn> open_numbers(const std::vector<std::filesystem::path>& paths);
Shape shape_of(const std::vector<NpyColumn>& table);

}  // namespace riffle::cli
