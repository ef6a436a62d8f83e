// Gather and scatter, on kernels/permute.h.
#include "plugins/gpu/plans.h"
#include "plugins/gpu/program.h"
#include "plugins/gpu/table.h"

namespace riffle::gpu {
namespace {

using riffle_gpu::PermuteJob;

constexpr const char* kKernels = "#line 1 \"permute.h\"\n"
#include "plugins/gpu/kernels/permute.h.inc"
    ;

class PermutePlan : public plugin::Plan {
 public:
  explicit PermutePlan(const Request& request)
      : table_(request.signature, Lead::none),
        policy_(request.policy),
        tile_rows_(rows_per_tile()),
        program_(request.device, request.cache, text(request.signature)) {}

  void workspace(std::int64_t, riffle_workspace& workspace) override {
    workspace.state_bytes = sizeof(riffle_gpu::Control);
  }

  void describe(std::int64_t rows, const riffle_observer& observer) override {
    for (std::size_t batch = 0; batch < table_.batches() && rows != 0; ++batch) {
      program_.describe(0, grid(tiles_for(rows, tile_rows_)), observer);
    }
  }

  void run(riffle_stream stream, const riffle_call& call) override {
    if (call.rows == 0) return;
    const Addresses at{call.keys, call.inputs, call.outputs};
    PermuteJob job{};
    table_.lay_out(job, call, at, 1, tile_rows_);
    job.tiles = tiles_for(call.rows, tile_rows_);  // These tiles are not shifted.
    job.tile_rows = tile_rows_;
    job.table_rows = call.table_rows;
    table_.for_each_batch(job, call, at, [&](void* argument, std::size_t bytes, std::size_t) {
      program_.launch(0, {stream, grid(job.tiles), argument, bytes, policy_.early_launch},
                      call.observer);
    });
  }

 private:
  // Threads share a wide row, so a tile may have fewer rows than threads.
  std::uint32_t rows_per_tile() const {
    constexpr std::uint32_t kMostTileBytes = 64 << 10;
    const std::uint32_t widest = std::ranges::max(table_.payload, {}, &Table::Moved::bytes).bytes;
    return std::clamp(kMostTileBytes / widest, 1U, policy_.tile_rows());
  }

  ProgramText text(const riffle_signature& signature) const {
    const bool gathers = signature.primitive == RIFFLE_GATHER;
    return {{kTileKernels, kKernels},
            signature.op->source,
            table_.policy_source("PermuteJob", sizeof(PermuteJob), policy_, {}) +
                "using Policy = Shaped<1, 1>;\n",
            fmt::format("{} rows a tile", tile_rows_),
            {{gathers ? "riffle_gather" : "riffle_scatter",
              fmt::format("permute<Policy, {}>", gathers),
              {policy_.block_threads, 16}}}};
  }

  std::uint32_t grid(std::uint32_t tiles) const {
    return std::min(tiles, program_.resident_blocks(0));
  }

  Table table_;
  Policy policy_;
  std::uint32_t tile_rows_;
  Program program_;
};

}  // namespace

std::unique_ptr<plugin::Plan> make_permute_plan(const Request& request) {
  return std::make_unique<PermutePlan>(request);
}

}  // namespace riffle::gpu
