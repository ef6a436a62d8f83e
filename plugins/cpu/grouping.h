// Brings together the rows of a tile that share a bucket, so that they can move as runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "plugins/cpu/classify.h"
#include "plugins/cpu/compress.h"
#include "plugins/cpu/id_kernels.h"
#include "plugins/cpu/identify.h"
#include "plugins/cpu/writer.h"

namespace riffle::cpu {

struct GroupingKernels {
  explicit GroupingKernels(Simd simd)
      : compressor(cpu::compressor(simd)),
        ids(id_kernels(simd)),
        id_inside(classify_range(simd, RIFFLE_UINT32, false)) {}

  Compressor compressor;
  IdKernels ids;
  Classify id_inside;
};

// An order for a tile's rows: some runs, each of one bucket, and then the loose rows. The rows of
// each bucket keep their order. It is found once, and applied to every column.
class Grouping {
 public:
  static constexpr std::size_t kMaxSplitBuckets = 256;

  struct Run {
    std::uint32_t bucket;
    std::uint32_t rows;
  };

  explicit Grouping(const GroupingKernels& kernels) : kernels_(kernels) {}

  // Keeps the order, and takes the leading runs for as long as they are long.
  void find_runs(std::span<const std::uint32_t> ids);
  // Puts first a bucket that has most of the rows. With none such, it finds runs.
  void peel(std::span<const std::uint32_t> ids);
  // Sorts the rows, with a stable four-way split for each two bits of the ids, which it reads in
  // whole words of rows.
  void split(std::span<const std::uint8_t> ids, std::size_t buckets);
  // The ids as bytes, for `split`.
  const std::uint8_t* narrow(std::span<const std::uint32_t> ids);

  std::span<const Run> runs() const { return {runs_, run_count_}; }
  std::span<const std::uint32_t> loose_ids() const { return loose_ids_; }

  // The tile's items in this order, until the next call. After `peel` or `split` they must fit in
  // kMaxTileBytes.
  const std::byte* arrange(const std::byte* items, std::size_t item_bytes,
                           std::size_t prefetch_bytes);

 private:
  static constexpr std::size_t kMaxSteps = 4;
  static constexpr std::size_t kLeastMeanRun = 16;

  // One split.
  struct Step {
    std::size_t ways;
    Share shares[kMaxWays];
    TileMasks masks;
  };

  void reset(std::size_t rows);
  // Keeps the next step, whose masks are set and mark that many rows, if it would move any row.
  bool keep_step(const std::array<std::size_t, kMaxWays>& marked);
  const std::byte* apply(const Step& step, const std::byte* items, std::size_t item_bytes,
                         std::span<const std::byte> ahead);

  const GroupingKernels& kernels_;
  std::size_t rows_ = 0;
  std::size_t step_count_ = 0;
  std::size_t run_count_ = 0;
  std::span<const std::uint32_t> loose_ids_;
  Step steps_[kMaxSteps];
  Run runs_[kMaxSplitBuckets];
  alignas(kLineBytes) std::uint32_t peeled_ids_[kMaxTileRows];
  // Steps go from one to the other. A split may scribble on a tile's length.
  alignas(kLineBytes) std::byte buffers_[2][2 * kMaxTileBytes];
};

}  // namespace riffle::cpu
