#include "tools/mtx/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace riffle::cli {
namespace {

// Items that the host writes for a device: in place, if that device's memory is the host's.
template <class T>
class Staged {
 public:
  Staged(const Stream& stream, Type type, std::int64_t capacity) : stream_(stream), type_(type) {
    if (stream.device().info().host_memory) {
      buffer_ = stream.allocate(type, capacity);
    } else {
      copy_ = Mapping::anonymous(capacity * sizeof(T));
    }
  }

  T* data() const { return static_cast<T*>(buffer_ ? buffer_.data() : copy_.bytes().data()); }

  Buffer first(std::int64_t count) const {
    if (buffer_) return buffer_.slice(0, count);
    Buffer buffer = stream_.allocate(type_, count);
    stream_.upload(data(), buffer);
    return buffer;
  }

 private:
  const Stream& stream_;
  Type type_;
  Buffer buffer_;
  Mapping copy_;
};

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

std::uint64_t mirror_image(const MtxHeader& header, std::uint64_t value) {
  if (header.symmetry != Symmetry::skew) return value;
  return header.field == Field::real ? value ^ kSignBit : -value;
}

bool is_zero(const MtxHeader& header, std::uint64_t value) {
  return (header.field == Field::real ? value & ~kSignBit : value) == 0;
}

bool is_operand(Role role) { return role == Role::operand || role == Role::transposed_operand; }

// Calls visit(row, column, value) for an array's entries and their mirror images.
template <class Visit>
void visit_array(const MtxFile& file, const Visit& visit) {
  const MtxHeader& header = file.header();
  std::vector<std::uint64_t> values(header.entries);
  file.read({.values = values.data()});
  const bool general = header.symmetry == Symmetry::general;
  const int below = header.symmetry == Symmetry::skew ? 1 : 0;
  auto value = values.begin();
  for (std::int64_t column = 0; value != values.end(); ++column) {
    for (std::int64_t row = general ? 0 : column + below; row < header.rows; ++row, ++value) {
      visit(row, column, *value);
      if (!general && row != column) visit(column, row, mirror_image(header, *value));
    }
  }
}

Matrix load_dense(const Stream& stream, const MtxFile& file, bool transposed) {
  std::int64_t rows = file.header().rows;
  std::int64_t columns = file.header().columns;
  if (transposed) std::swap(rows, columns);
  const Staged<std::uint64_t> values(stream, file.value_type(), rows * columns);
  std::fill_n(values.data(), rows * columns, 0);  // A skew-symmetric file lists no diagonal.
  visit_array(file, [&, to = values.data()](std::int64_t i, std::int64_t j, std::uint64_t value) {
    to[transposed ? j * columns + i : i * columns + j] = value;
  });
  return Matrix::dense(rows, columns, values.first(rows * columns));
}

template <class Index>
Triplets load_triplets(const Stream& stream, const MtxFile& file, bool mirrored, bool valued) {
  const MtxHeader& header = file.header();
  const std::int64_t capacity = header.entries * (mirrored ? 2 : 1);
  const Staged<Index> staged_rows(stream, Type::of<Index>(), capacity);
  const Staged<Index> staged_columns(stream, Type::of<Index>(), capacity);
  const Staged<std::uint64_t> staged_values(stream, file.value_type(), valued ? capacity : 0);
  Index* const rows = staged_rows.data();
  Index* const columns = staged_columns.data();
  std::uint64_t* const values = valued ? staged_values.data() : nullptr;

  std::int64_t count = 0;
  const auto append = [&](std::int64_t row, std::int64_t column) {
    rows[count] = static_cast<Index>(row);
    columns[count++] = static_cast<Index>(column);
  };
  if (header.is_array) {
    visit_array(file, [&](std::int64_t row, std::int64_t column, std::uint64_t value) {
      if (!is_zero(header, value)) append(row, column);
    });
  } else {
    file.read({sizeof(Index) == sizeof(std::int64_t), rows, columns, values});
    count = header.entries;
    for (std::int64_t at = 0; mirrored && at < header.entries; ++at) {
      if (rows[at] == columns[at]) continue;
      if (valued) values[count] = mirror_image(header, values[at]);
      append(columns[at], rows[at]);
    }
  }
  return {staged_rows.first(count), staged_columns.first(count),
          valued ? staged_values.first(count) : Buffer()};
}

Matrix load_sparse(const Stream& stream, const MtxFile& file, Role role, bool valued) {
  const MtxHeader& header = file.header();
  const bool mirrored =
      header.symmetry != Symmetry::general && (role != Role::graph || header.is_array);
  const bool narrow = std::max({header.rows, header.columns, header.entries * (mirrored ? 2 : 1)}) <
                      std::numeric_limits<std::int32_t>::max();
  const auto load = narrow ? load_triplets<std::int32_t> : load_triplets<std::int64_t>;
  Triplets entries = load(stream, file, mirrored, valued);
  std::int64_t rows = header.rows;
  std::int64_t columns = header.columns;
  if (role == Role::transposed_operand) {
    std::swap(rows, columns);
    std::swap(entries.rows, entries.columns);
  }
  Matrix matrix = Matrix::from_triplets(stream, rows, columns, entries);
  // A pattern needs no values, unless it repeats an entry, whose value is then above 1.
  if (is_operand(role) && !valued && matrix.entries() != entries.rows.size()) {
    return load_sparse(stream, file, role, true);
  }
  return matrix;
}

}  // namespace

Matrix load_matrix(const Stream& stream, const MtxFile& file, Role role) {
  const MtxHeader& header = file.header();
  const bool needs_values = is_operand(role) || (role == Role::valued_mask && !header.is_array);
  if (needs_values && header.field == Field::complex) {
    throw file_error(file.path(),
                     "holds complex numbers; save the real and imaginary parts as separate files");
  }
  if (header.is_array && is_operand(role)) {
    return load_dense(stream, file, role == Role::transposed_operand);
  }
  return load_sparse(stream, file, role, needs_values && header.field != Field::pattern);
}

}  // namespace riffle::cli
