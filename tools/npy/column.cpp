#include "tools/npy/column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "tools/parallel.h"

namespace riffle::cli {
namespace {

Type row_type(const NpyHeader& header) {
  const Dtype& dtype = header.dtype;
  if (header.shape.empty()) {
    throw Error(ErrorCode::bad_file, "holds a 0-d array, which has no rows; save it reshaped to 1");
  }
  if (header.shape.size() == 1 && !dtype.is_row) return dtype.scalar;
  const std::size_t bytes = array_bytes(std::span(header.shape).subspan(1), dtype.bytes);
  if (bytes == 0 || bytes > Type::kMaxBytes) {
    throw Error(ErrorCode::bad_file,
                fmt::format("has rows of {} bytes; a row holds 1 to {}", bytes, Type::kMaxBytes));
  }
  return Type::row(dtype.scalar, bytes / Type(dtype.scalar).bytes());
}

Type number_type(const Dtype& dtype) {
  if (!dtype.is_row) return dtype.scalar;
  throw Error(ErrorCode::bad_file,
              fmt::format("has the dtype {:.80}; save it as bool, integers, or floats of up to 64 "
                          "bits",
                          dtype.descr));
}

std::vector<std::int64_t> long_axes(const NpyColumn& array) {
  std::vector<std::int64_t> shape = array.header().shape;
  std::erase(shape, 1);
  return shape;
}

// Calls `work` with a size that is a constant where it is a scalar's, so that its copies inline.
template <class Work>
void with_size(std::size_t bytes, Work work) {
  if (bytes == 1) return work(std::integral_constant<std::size_t, 1>{});
  if (bytes == 2) return work(std::integral_constant<std::size_t, 2>{});
  if (bytes == 4) return work(std::integral_constant<std::size_t, 4>{});
  if (bytes == 8) return work(std::integral_constant<std::size_t, 8>{});
  work(bytes);
}

// The place in a C-order row of the element that is `index`th in Fortran order.
std::size_t place_in_row(std::size_t index, std::span<const std::int64_t> row_shape) {
  std::size_t place = 0;
  for (const std::size_t size : row_shape) {
    place = place * size + index % size;
    index /= size;
  }
  return place;
}

// In Fortran order each element of a row has a contiguous run over all rows. The rows go in blocks,
// so that the lines being written stay in the cache from one element to the next.
void to_c_order(const NpyHeader& header, const std::byte* from, std::byte* to) {
  constexpr std::size_t kBlockRows = 256;
  if (header.data_bytes() == 0) return;
  const std::size_t rows = header.shape.front();
  const auto row_shape = std::span(header.shape).subspan(1);
  const std::size_t width = array_bytes(row_shape, 1);
  with_size(header.dtype.bytes, [&](auto bytes) {
    for (std::size_t first = 0; first < rows; first += kBlockRows) {
      const std::size_t last = std::min(first + kBlockRows, rows);
      for (std::size_t run = 0; run < width; ++run) {
        const std::size_t place = place_in_row(run, row_shape);
        for (std::size_t row = first; row < last; ++row) {
          std::memcpy(to + (row * width + place) * bytes, from + (run * rows + row) * bytes, bytes);
        }
      }
    }
  });
}

void swap_bytes(std::size_t scalar_bytes, const std::byte* from, std::span<std::byte> to) {
  with_size(scalar_bytes, [=](auto bytes) {
    for (std::size_t at = 0; at < to.size(); at += bytes) {
      for (std::size_t i = 0; i < bytes; ++i) to[at + i] = from[at + bytes - 1 - i];
    }
  });
}

}  // namespace

NpyColumn::NpyColumn(const std::filesystem::path& path, Rows rows) : memory_(Mapping::read(path)) {
  std::string_view file = memory_.text();
  try {
    header_ = take_npy_header(file);
    type_ = rows == Rows::elements ? number_type(header_.dtype) : row_type(header_);
    rows_ = rows == Rows::elements ? array_bytes(header_.shape, 1) : header_.shape.front();
  } catch (const Error& error) {
    throw file_error(path, error.what());
  }
  data_ = reinterpret_cast<const std::byte*>(file.data());
}

const std::byte* NpyColumn::stored() {
  const bool transposed = header_.fortran_order && header_.shape.size() > 1;
  if (!transposed && reinterpret_cast<std::uintptr_t>(data_) % type_.alignment() == 0) return data_;
  Mapping copy = Mapping::anonymous(header_.data_bytes());
  if (transposed) {
    to_c_order(header_, data_, copy.bytes().data());
  } else {
    std::copy_n(data_, copy.bytes().size(), copy.bytes().data());
  }
  header_.fortran_order = false;
  memory_ = std::move(copy);
  data_ = memory_.bytes().data();
  return data_;
}

const std::byte* NpyColumn::native(std::int64_t first, std::int64_t count) {
  const std::byte* const from = stored() + first * type_.bytes();
  if (!header_.dtype.swapped) return from;
  constexpr std::size_t kTaskBytes = std::size_t{1} << 21;
  const std::size_t bytes = count * type_.bytes();
  if (native_.bytes().size() < bytes) native_ = Mapping::anonymous(bytes);
  run_tasks((bytes + kTaskBytes - 1) / kTaskBytes, [&](std::size_t task) {
    const std::size_t at = task * kTaskBytes;
    swap_bytes(type_.alignment(), from + at,
               native_.bytes().subspan(at, std::min(kTaskBytes, bytes - at)));
  });
  return native_.bytes().data();
}

std::vector<NpyColumn> open_table(const std::vector<std::filesystem::path>& paths) {
  std::vector<NpyColumn> table;
  for (const auto& path : paths) {
    const std::int64_t rows = table.emplace_back(path).rows();
    if (rows != table.front().rows()) {
      throw file_error(path, fmt::format("has {} rows, and {} has {}; columns must be equally long",
                                         rows, paths.front().string(), table.front().rows()));
    }
  }
  return table;
}

std::vector<NpyColumn> open_numbers(const std::vector<std::filesystem::path>& paths) {
  std::vector<NpyColumn> arrays;
  bool one_order = true;
  for (const auto& path : paths) {
    const NpyHeader& header = arrays.emplace_back(path, NpyColumn::Rows::elements).header();
    const NpyHeader& first = arrays.front().header();
    if (long_axes(arrays.back()) != long_axes(arrays.front())) {
      throw file_error(path, fmt::format("has the shape ({}), and {} has ({}); the elements are "
                                         "paired, so the shapes must agree",
                                         fmt::join(header.shape, ", "), paths.front().string(),
                                         fmt::join(first.shape, ", ")));
    }
    one_order &= header.fortran_order == first.fortran_order;
  }
  if (one_order) std::ranges::for_each(arrays, &NpyColumn::keep_order);
  return arrays;
}

Shape shape_of(const std::vector<NpyColumn>& table) {
  Shape shape;
  for (const NpyColumn& column : table) {
    shape.columns.push_back(column.type());
    shape.rows = column.rows();
  }
  return shape;
}

}  // namespace riffle::cli
