#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tools/files/mapping.h"

namespace riffle::cli {

/// Files that appear in a folder together, or not at all.
///
/// They are written in a hidden folder. `commit` moves every earlier file of these names aside
/// before it moves any new one in, so old and new never mix. The last name marks a finished set: it
/// is the first to leave and the last to arrive. Sets in one folder take turns.
class OutputSet {
 public:
  /// Makes the folder. Refuses names that repeat, or that would replace one of `inputs`.
  OutputSet(std::filesystem::path folder, std::vector<std::filesystem::path> names,
            const std::vector<std::filesystem::path>& inputs);
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;
  ~OutputSet();

  /// The bytes of the file with the `index`th name, valid until `commit`.
  std::span<std::byte> create(std::size_t index, std::size_t size);
  /// On failure, puts the earlier files back.
  void commit();

  /// Where `commit` puts the `index`th file.
  std::filesystem::path path(std::size_t index) const { return folder_ / names_[index]; }

 private:
  void refuse_to_destroy(const std::vector<std::filesystem::path>& inputs) const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> names_;
  std::optional<Descriptor> lock_;
  std::vector<Mapping> files_;
};

}  // namespace riffle::cli
