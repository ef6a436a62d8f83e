#include "plugins/gpu/two_way_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "plugins/gpu/program.h"
#include "plugins/gpu/two_way_layout.h"

namespace riffle::gpu {
namespace {

using riffle_gpu::Column;
using riffle_gpu::Control;
using riffle_gpu::Job;
using riffle_gpu::Rest;

constexpr std::int64_t kMostTiles = std::int64_t{1} << 31;
constexpr std::uint32_t kLineBytes = 128;
constexpr std::uint32_t kCountSharedBytes = 256;  // Two BlockSums.

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// The bytes of a kernel's Arguments, written field by field.
class ArgumentBuffer {
 public:
  template <class T>
  void append(const T* items, std::size_t count) {
    if (count != 0) std::memcpy(bytes_.data() + size_, items, count * sizeof(T));
    size_ += std::max<std::size_t>(count, 1) * sizeof(T);
  }
  void* data() { return bytes_.data(); }

 private:
  alignas(16) std::array<char, 4096> bytes_;
  std::size_t size_ = 0;
};

class TwoWayPlan : public plugin::Plan {
 public:
  TwoWayPlan(Device& device, const riffle_signature& signature, const Policy& policy,
             const riffle_cache& cache)
      : device_(device),
        cache_(cache),
        op_source_(signature.op->source),
        counts_only_(signature.primitive == RIFFLE_COUNT),
        layout_(signature, policy, device.info()) {
    if (!counts_only_ && policy.method == Method::resident) {
      resident_.emplace(device, cache, text({entry("riffle_resident", "resident<Policy>")}));
    } else {
      streaming();
    }
  }

  void workspace(std::int64_t rows, riffle_workspace& workspace) override {
    const std::size_t states = counts_only_ ? 0 : tiles_for(rows + kLineBytes);
    workspace.state_bytes = sizeof(Control) + states * sizeof(std::uint32_t);
  }

  void describe(std::int64_t rows, const riffle_observer& observer) override {
    if (rows == 0) return;
    const std::uint32_t tiles = tiles_for(rows);
    const Program& program = program_for(tiles);
    for (std::size_t batch = 0; batch < batches(); ++batch) {
      for (std::size_t entry = 0; entry < program.size(); ++entry) {
        program.describe(entry, std::min(tiles, program.resident_blocks(entry)), observer);
      }
    }
  }

  void run(riffle_stream stream, const riffle_call& call) override {
    if (call.rows == 0) {
      const bool offsets = layout_.rest == Rest::after || layout_.rest == Rest::reversed;
      return device_.fill(stream, call.sizes, 0, (offsets ? 3 : 1) * sizeof(std::int64_t));
    }
    Job job = job_for(call);
    const Program& program = program_for(job.tiles);
    for (std::size_t batch = 0; batch < batches(); ++batch) {
      const std::size_t first = batch * TwoWayLayout::kMostPayload;
      job.payload_count = std::min(layout_.payload.size() - first, TwoWayLayout::kMostPayload);
      ArgumentBuffer arguments;
      arguments.append(&job, 1);
      arguments.append(call.parameters, layout_.parameter_count);
      arguments.append(call.keys, layout_.keys.size());
      for (std::size_t at = first; at < first + job.payload_count; ++at) {
        const Column column = column_for(call, layout_.payload[at]);
        arguments.append(&column, 1);
      }
      for (std::size_t entry = 0; entry < program.size(); ++entry) {
        const std::uint32_t grid = std::min(job.tiles, program.resident_blocks(entry));
        program.launch(
            entry,
            {stream, grid, arguments.data(), layout_.argument_bytes(), layout_.policy.early_launch},
            call.observer);
      }
    }
  }

 private:
  Entry entry(const char* name, const char* function) const {
    const Policy& policy = layout_.policy;
    return {name, function, {policy.block_threads, layout_.shared_bytes()}, policy.min_blocks};
  }

  Entry count_entry(const char* name, const char* function) const {
    Entry made = entry(name, function);
    made.block.shared_bytes = kCountSharedBytes;
    return made;
  }

  ProgramText text(std::vector<Entry> entries) const {
    return {op_source_, layout_.policy_source(), layout_.describe(), std::move(entries)};
  }

  std::vector<Entry> streaming_entries() const {
    if (counts_only_) return {count_entry("riffle_count", "count_tiles<Policy, false>")};
    if (layout_.policy.method == Method::two_pass || layout_.rest == Rest::after) {
      return {count_entry("riffle_two_pass_count", "count_tiles<Policy, true>"),
              entry("riffle_two_pass_scatter", "sweep<Policy, true>")};
    }
    return {entry("riffle_one_pass", "sweep<Policy, false>")};
  }

  // The program for any length. Under a rule that asks for `resident`, it is compiled only if an
  // input proves too long.
  const Program& streaming() {
    const std::lock_guard lock(mutex_);
    if (!streaming_) streaming_.emplace(device_, cache_, text(streaming_entries()));
    return *streaming_;
  }

  const Program& program_for(std::uint32_t tiles) {
    return resident_ && tiles <= resident_->resident_blocks(0) ? *resident_ : streaming();
  }

  std::size_t batches() const {
    constexpr std::size_t kEach = TwoWayLayout::kMostPayload;
    return std::max<std::size_t>((layout_.payload.size() + kEach - 1) / kEach, 1);
  }

  std::uint32_t tiles_for(std::int64_t rows) const {
    const std::int64_t tiles = (rows + layout_.tile_rows() - 1) / layout_.tile_rows();
    if (tiles > kMostTiles) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} rows make more than {} tiles of {}: use a rule with larger tiles",
                              rows, kMostTiles, layout_.tile_rows()));
    }
    return static_cast<std::uint32_t>(tiles);
  }

  Column column_for(const riffle_call& call, const TwoWayLayout::Moved& moved) const {
    void* selected = call.outputs[moved.column];
    void* rejected = layout_.rest == Rest::apart ? call.rejected[moved.column] : selected;
    const void* input = call.inputs[moved.column];
    const std::uintptr_t all = address(input) | address(selected) | address(rejected) | moved.bytes;
    const int shift = std::countr_zero(all | 16);
    return {static_cast<const char*>(input), static_cast<char*>(selected),
            static_cast<char*>(rejected), 1U << shift, moved.bytes >> shift};
  }

  // Shifts the tiles so that the first array in registers is loaded in whole lines, and notes which
  // of the others that leaves aligned.
  void align_tiles(const riffle_call& call, Job& job) const {
    bool first = true;
    const auto align = [&](const void* data, std::uint32_t bytes, std::size_t bit) {
      const std::uint32_t vector = bytes * layout_.group;
      const auto low = static_cast<std::uint32_t>(address(data));
      if (std::exchange(first, false)) job.skew = low % std::min(kLineBytes, 32 * vector) / bytes;
      if ((low - job.skew * bytes) % vector == 0) job.aligned |= 1U << bit;
    };
    if (layout_.lead) align(job.lead.input, layout_.lead->bytes, riffle_gpu::kMostHeldKeys);
    for (std::size_t key = 0; key < layout_.keys.size(); ++key) {
      if (layout_.keys[key].held && static_cast<int>(key) != layout_.lead_key) {
        align(call.keys[key], layout_.keys[key].bytes, key);
      }
    }
  }

  Job job_for(const riffle_call& call) const {
    Job job{};
    job.rows = call.rows;
    job.selected_capacity = call.output_capacity;
    job.rejected_capacity = call.rejected_capacity;
    job.sizes = reinterpret_cast<riffle_gpu::i64*>(call.sizes);
    if (call.fault != nullptr) job.fault = reinterpret_cast<riffle_gpu::Fault*>(&call.fault->kind);
    job.control = static_cast<Control*>(call.state);
    job.state_words = (call.state_bytes - sizeof(Control)) / sizeof(std::uint32_t);
    if (layout_.lead) job.lead = column_for(call, *layout_.lead);
    if (layout_.indices) job.lead.selected = static_cast<char*>(call.outputs[0]);
    align_tiles(call, job);
    job.tiles = tiles_for(call.rows + job.skew);
    return job;
  }

  Device& device_;
  const riffle_cache& cache_;
  std::string op_source_;
  bool counts_only_;
  TwoWayLayout layout_;
  std::optional<Program> resident_;
  std::mutex mutex_;
  std::optional<Program> streaming_;
};

}  // namespace

std::unique_ptr<plugin::Plan> make_two_way_plan(Device& device, const riffle_signature& signature,
                                                const Policy& policy, const riffle_cache& cache) {
  return std::make_unique<TwoWayPlan>(device, signature, policy, cache);
}

}  // namespace riffle::gpu
