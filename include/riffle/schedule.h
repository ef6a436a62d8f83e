// How a loop is mapped to hardware. docs/loops.md has the rules.
#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "riffle/error.h"

namespace riffle {

/// A kind of parallelism that a loop can be bound to, with one unit of it for each iteration.
enum class Scope {
  serial,
  openmp,
  cudastream,
  block_x,
  block_y,
  block_z,
  thread_x,
  thread_y,
  thread_z
};

/// In the enum's order.
inline constexpr std::array<std::string_view, 9> kScopeNames{
    "serial",     "openmp",      "cudastream",  "blockIdx.x", "blockIdx.y",
    "blockIdx.z", "threadIdx.x", "threadIdx.y", "threadIdx.z"};

/// Takes a name in any letter case. The empty string is `serial`.
RIFFLE_API Scope parse_scope(std::string_view name);
RIFFLE_API std::string to_string(Scope scope);
RIFFLE_API std::ostream& operator<<(std::ostream& out, Scope scope);

enum class Dimension { x, y, z };

/// A block's threads along one dimension: a number, or a multiple of the device's wave width.
class RIFFLE_API BlockSize {
 public:
  BlockSize(std::int64_t threads);
  static BlockSize waves(std::int64_t count);

  std::int64_t count() const { return count_; }
  bool in_waves() const { return in_waves_; }
  std::int64_t threads(std::int64_t wave_width) const {
    return in_waves_ ? count_ * wave_width : count_;
  }

  friend bool operator==(const BlockSize&, const BlockSize&) = default;

 private:
  std::int64_t count_;
  bool in_waves_ = false;
};

/// Splits a loop of any extent over the blocks and threads of a dimension. Within the work of one
/// block it takes the threads alone, and with a block size of 1 the blocks alone.
struct GpuSchedule {
  Dimension dimension = Dimension::x;
  /// Unset, it is the device's default, which shrinks to fit. One that is set and does not fit is
  /// refused.
  std::optional<BlockSize> block_size = {};
  /// A barrier follows the loop, so that the block's next loop may read what this one wrote.
  bool nested_sync = false;

  friend bool operator==(const GpuSchedule&, const GpuSchedule&) = default;
};

/// A loop's mapping: a Scope, or a GpuSchedule.
class RIFFLE_API Schedule {
 public:
  Schedule(Scope scope = Scope::serial) : mapping_(scope) {}
  Schedule(const GpuSchedule& gpu) : mapping_(gpu) {}

  /// Takes a scope's name, or a map such as "{dimension: y, block_size: 2 waves}". Throws
  /// ErrorCode::bad_config.
  static Schedule from_yaml(std::string_view text);
  /// One line, which `from_yaml` reads back.
  std::string to_yaml() const;

  /// Exactly one of the two is set.
  std::optional<Scope> scope() const;
  std::optional<GpuSchedule> gpu() const;

  bool nested_sync() const;
  /// A copy with a barrier after the loop.
  [[nodiscard]] Schedule with_nested_sync() const;

  friend bool operator==(const Schedule&, const Schedule&) = default;

 private:
  std::variant<Scope, GpuSchedule> mapping_;
  bool scope_syncs_ = false;
};

RIFFLE_API std::ostream& operator<<(std::ostream& out, const Schedule& schedule);

}  // namespace riffle
