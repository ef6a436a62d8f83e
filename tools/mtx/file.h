#pragma once

#include <filesystem>
#include <vector>

#include "riffle/type.h"
#include "tools/files/mapping.h"
#include "tools/mtx/header.h"

namespace riffle::cli {

/// A Matrix Market file. Opening one checks that it lists as many entries as its header claims.
class MtxFile {
 public:
  /// Room for an item of each listed entry.
  struct Destination {
    bool wide = false;     ///< Whether `rows` and `columns` are int64, and not int32.
    void* rows = nullptr;  ///< Counted from 0. An array has no need of these two.
    void* columns = nullptr;
    std::uint64_t* values =
        nullptr;  ///< The bits of `value_type`. With none, they are only checked.
  };

  explicit MtxFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const MtxHeader& header() const { return header_; }
  /// float64, int64 or uint64. A pattern's values are 1, and a complex number is 1 unless it is 0.
  Scalar value_type() const;

  /// Parses the entries, on all threads.
  void read(const Destination& to) const;

 private:
  struct Chunk {
    std::string_view text;
    std::int64_t first_line = 0;
    std::int64_t first_entry = 0;
  };

  void find_chunks(const Scanner& body);
  void read_chunk(const Chunk& chunk, const Destination& to) const;

  std::filesystem::path path_;
  Mapping mapping_;
  MtxHeader header_;
  std::vector<Chunk> chunks_;
};

}  // namespace riffle::cli
