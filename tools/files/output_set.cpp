#include "tools/files/output_set.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace riffle::cli {
namespace {

namespace fs = std::filesystem;

// The names are fixed, so that the next run clears what a killed one left.
constexpr std::string_view kNew = ".riffle-new";
constexpr std::string_view kOld = ".riffle-old";

void refuse_repeats(const fs::path& folder, const std::vector<fs::path>& names) {
  std::set<fs::path> taken{kNew, kOld};
  for (const fs::path& name : names) {
    if (!taken.insert(name).second) {
      throw file_error(folder / name, "two outputs would have this name; rename an input");
    }
  }
}

bool is_inside(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

void make_empty_folder(const fs::path& folder) {
  fs::remove_all(folder);
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) throw file_error(folder.parent_path(), "cannot write here: " + error.message());
}

// Does every move, or undoes those done.
void move_all(const std::vector<std::pair<fs::path, fs::path>>& moves) {
  for (auto move = moves.begin(); move != moves.end(); ++move) {
    std::error_code error;
    fs::rename(move->first, move->second, error);
    if (!error) continue;
    const fs::path& stuck = move->first;
    for (std::error_code undo; move != moves.begin() && !undo;) {
      --move;
      fs::rename(move->second, move->first, undo);
    }
    throw file_error(stuck, "cannot move: " + error.message());
  }
}

}  // namespace

OutputSet::OutputSet(fs::path folder, std::vector<fs::path> names,
                     const std::vector<fs::path>& inputs)
    : folder_(std::move(folder)), names_(std::move(names)) {
  refuse_repeats(folder_, names_);
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw file_error(folder_, "cannot make the output folder: " + error.message());
  // A file system with no locks still serves one run at a time.
  flock(lock_.emplace(folder_, O_RDONLY | O_DIRECTORY).get(), LOCK_EX);
  refuse_to_destroy(inputs);
  make_empty_folder(folder_ / kNew);
}

OutputSet::~OutputSet() {
  std::error_code ignored;
  fs::remove_all(folder_ / kNew, ignored);
  fs::remove(folder_ / kOld, ignored);  // Only if it is empty.
}

void OutputSet::refuse_to_destroy(const std::vector<fs::path>& inputs) const {
  const fs::path folder = fs::canonical(folder_);
  for (const fs::path& input : inputs) {
    const fs::path real = fs::weakly_canonical(input);
    if (is_inside(real, folder / kNew) || is_inside(real, folder / kOld)) {
      throw file_error(input, "this run would clear the folder it lies in; move it out first");
    }
  }
  for (const fs::path& name : names_) {
    const fs::path output = folder_ / name;
    if (!fs::exists(output)) continue;
    if (!fs::is_regular_file(output)) {
      throw file_error(output, "exists and is not a file; choose another output folder");
    }
    for (const fs::path& input : inputs) {
      if (fs::equivalent(output, input)) {
        throw file_error(output, fmt::format("would replace the input {}; choose another output",
                                             input.string()));
      }
    }
  }
}

std::span<std::byte> OutputSet::create(std::size_t index, std::size_t size) {
  const fs::path staged = folder_ / kNew / names_[index];
  files_.push_back(Mapping::create(staged, size));
  // A private file stays private when it is replaced.
  if (const auto earlier = fs::status(path(index)); fs::exists(earlier)) {
    fs::permissions(staged, earlier.permissions() & fs::perms::all);
  }
  return files_.back().bytes();
}

void OutputSet::commit() {
  files_.clear();
  std::vector<std::pair<fs::path, fs::path>> moves;
  // One rename replaces a lone file, which so is never missing.
  for (const fs::path& name : std::views::reverse(names_)) {
    if (names_.size() > 1 && fs::exists(fs::symlink_status(folder_ / name))) {
      moves.emplace_back(folder_ / name, folder_ / kOld / name);
    }
  }
  for (const fs::path& name : names_) moves.emplace_back(folder_ / kNew / name, folder_ / name);

  make_empty_folder(folder_ / kOld);
  move_all(moves);
  std::error_code ignored;
  fs::remove_all(folder_ / kOld, ignored);
}

}  // namespace riffle::cli
