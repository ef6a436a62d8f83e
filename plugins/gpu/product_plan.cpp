// sparse_dot and the masked product's two steps, on kernels/product*.h.
#include <bit>

#include "plugins/gpu/kernels/product_job.h"
#include "plugins/gpu/plans.h"
#include "plugins/gpu/program.h"
#include "plugins/gpu/table.h"
#include "riffle/plugin_sparse.h"

namespace riffle::gpu {
namespace {

using riffle_gpu::ProductJob;

constexpr const char* kKernels =
    "#line 1 \"dot_method.h\"\n"
#include "plugins/common/dot_method.h.inc"
    "#line 1 \"product_job.h\"\n"
#include "plugins/gpu/kernels/product_job.h.inc"
    "#line 1 \"product_rows.h\"\n"
#include "plugins/gpu/kernels/product_rows.h.inc"
    "#line 1 \"product_classify.h\"\n"
#include "plugins/gpu/kernels/product_classify.h.inc"
    "#line 1 \"product_sum.h\"\n"
#include "plugins/gpu/kernels/product_sum.h.inc"
    "#line 1 \"product_dots.h\"\n"
#include "plugins/gpu/kernels/product_dots.h.inc"
    "#line 1 \"product_held.h\"\n"
#include "plugins/gpu/kernels/product_held.h.inc"
    "#line 1 \"product_split.h\"\n"
#include "plugins/gpu/kernels/product_split.h.inc"
    "#line 1 \"product_tasks.h\"\n"
#include "plugins/gpu/kernels/product_tasks.h.inc"
    "#line 1 \"product.h\"\n"
#include "plugins/gpu/kernels/product.h.inc"
    ;

// The program's entries. sparse_dot has the first alone.
enum Step { kMultiply, kClassify, kLight };

constexpr int kMostHeldItems = 1 << 16;  // Places in a held row are 16 bits.

riffle_gpu::Pattern pattern_of(const riffle_matrix& matrix) {
  return {matrix.rows, matrix.columns, matrix.entries, matrix.offsets, matrix.indices};
}

// The bits of a mask's value that say whether it is zero; none for a structural mask.
std::uint64_t nonzero_bits(const riffle_matrix_type& mask) {
  if (mask.has_values == 0) return 0;
  const bool has_negative_zero = mask.value.scalar >= RIFFLE_FLOAT16;
  return ~std::uint64_t{0} >>
         (64 - 8 * riffle_type_bytes(mask.value) + (has_negative_zero ? 1 : 0));
}

class ProductPlan : public plugin::Plan {
 public:
  explicit ProductPlan(const Request& request)
      : device_(request.device.info()),
        types_(*request.signature.product),
        algebra_(*request.signature.algebra),
        one_entry_(request.signature.primitive == RIFFLE_SPARSE_DOT),
        table_(request.signature, Lead::none),
        policy_(fitted(request.policy)),
        program_(request.device, request.cache, text(*request.signature.op)) {}

  void workspace(std::int64_t, riffle_workspace& workspace) override {
    workspace.state_bytes = sizeof(riffle_gpu::Control);
    workspace.scratch_bytes = std::size_t{2} * piece_bytes() * program_.resident_blocks(kMultiply);
  }

  void describe(std::int64_t rows, const riffle_observer& observer) override {
    if (!one_entry_) program_.describe(kClassify, grid(kClassify, rows), observer);
    program_.describe(kMultiply, grid(kMultiply, rows), observer);
    if (program_.size() > kLight) program_.describe(kLight, grid(kLight, rows), observer);
  }

  void run(riffle_stream stream, const riffle_call& call) override {
    const riffle_product_call& product = *call.product;
    ProductJob job{};
    job.control = static_cast<riffle_gpu::Control*>(call.state);
    job.a = pattern_of(product.a);
    job.b = pattern_of(product.b);
    job.mask = pattern_of(product.mask);
    job.mask_values = product.mask.values;
    job.methods = product.methods;
    job.entry_rows = product.entry_rows;
    job.order = reinterpret_cast<const riffle_gpu::i64*>(product.order);
    job.groups = reinterpret_cast<const riffle_gpu::i64*>(product.groups);
    job.present = product.present;
    job.values = product.values;
    job.pieces = call.scratch;
    job.limits = policy_.dots;
    job.chosen = product.chosen;

    const std::array keys{product.a.values, product.b.values};
    table_.for_each_batch(job, call, {keys.data(), nullptr, nullptr},
                          [&](void* argument, std::size_t bytes, std::size_t) {
                            const auto launch = [&](Step step) {
                              // Blocks that start early inherit the first kernel's shared memory,
                              // and so a small cache.
                              const bool early = policy_.early_launch && step != kLight;
                              program_.launch(
                                  step, {stream, grid(step, call.rows), argument, bytes, early},
                                  call.observer);
                            };
                            if (!one_entry_ && product.step == RIFFLE_STEP_CLASSIFY)
                              return launch(kClassify);
                            launch(kMultiply);
                            if (program_.size() > kLight) launch(kLight);
                          });
  }

 private:
  bool counts_pairs() const { return algebra_.term == RIFFLE_TERM_PAIR; }
  bool both_sparse() const { return types_.a.index_bytes != 0 && types_.b.index_bytes != 0; }
  std::uint32_t wave() const { return static_cast<std::uint32_t>(device_.wave_width); }

  // Of a number that holds any index or place. A dense matrix may have any number of values.
  std::uint32_t place_bytes() const {
    const bool narrow = types_.a.index_bytes == 4 && types_.b.index_bytes == 4 &&
                        (one_entry_ || types_.mask.index_bytes == 4);
    return narrow ? 4 : 8;
  }

  std::uint32_t piece_bytes() const {
    return (static_cast<std::uint32_t>(riffle_type_bytes(algebra_.accumulator)) + 15) / 16 * 16 +
           32;
  }

  std::uint32_t shared_bytes(const Policy& policy) const {
    const std::uint32_t held =
        policy.window_bits * 5 / 32 + (counts_pairs() ? 16 : policy.window_bits / 16);
    const std::uint32_t staged = 2 * wave() * riffle_gpu::kPathSteps * place_bytes();
    const std::uint32_t room = both_sparse() && !one_entry_ ? std::max(held, staged) : 0;
    return policy.block_threads / wave() * std::max(room, piece_bytes());
  }

  Policy fitted(Policy policy) const {
    while (policy.block_threads > wave() && shared_bytes(policy) > device_.shared_bytes_per_block) {
      policy.block_threads -= wave();
    }
    policy.fit_blocks(device_, shared_bytes(policy));
    policy.team_lanes = std::min(policy.team_lanes, wave());
    policy.hold_lanes = std::min(policy.hold_lanes, wave());
    policy.dots.hold_items = std::min(policy.dots.hold_items, kMostHeldItems);
    return policy;
  }

  ProgramText text(const riffle_operator& op) const {
    const bool commutes = algebra_.monoid != RIFFLE_MONOID_TEXT;
    const std::uint32_t b_index = std::max(types_.b.index_bytes, 4U);
    const std::uint32_t group = std::max(policy_.vector_bytes / b_index, 1U);
    const std::uint32_t rounds = commutes ? policy_.hold_loads : 1;
    const riffle_matrix_type mask = one_entry_ ? riffle_matrix_type{4, 0, {}} : types_.mask;
    Constants constants;
    constants.add("bool", "kOneEntry", one_entry_)
        .add("bool", "kCommutes", commutes)
        .add("bool", "kCountsPairs", counts_pairs())
        .add("u32", "kAIndexBytes", types_.a.index_bytes)
        .add("u32", "kBIndexBytes", types_.b.index_bytes)
        .add("u32", "kMaskIndexBytes", mask.index_bytes)
        .add("bool", "kAValues", types_.a.has_values)
        .add("bool", "kBValues", types_.b.has_values)
        .add("bool", "kScalarValues", types_.a.value.length == 0 && types_.b.value.length == 0)
        .add("u64", "kMaskBits", nonzero_bits(mask))
        .add("u32", "kTeamLanes", policy_.team_lanes)
        .add("u32", "kHoldLanes", policy_.hold_lanes)
        .add("u32", "kWindowBits", policy_.window_bits);
    const std::uint32_t shared = shared_bytes(policy_);
    const std::string policy = fmt::format(
        R"(struct Policy : Shaped<{}, {}> {{
  using Place = u{};
  using BIndex = u{};
  using MaskIndex = u{};
  using MaskValue = u{};
}};
static_assert(sizeof(Split<Policy>::Pieces) <= 2 * {} && sizeof(Split<Policy>::Shared) <= {});
)",
        group, rounds, 8 * place_bytes(), 8 * b_index, 8 * mask.index_bytes,
        8 * riffle_scalar_bytes(mask.value.scalar), piece_bytes(), shared);

    return {
        {kTileKernels, kKernels},
        op.source,
        table_.policy_source("ProductJob", sizeof(ProductJob), policy_, constants) + policy,
        fmt::format("teams of {} lanes; held rows in {} bits, probed by {} lanes, {} items each",
                    policy_.team_lanes, policy_.window_bits, policy_.hold_lanes, group * rounds),
        entries()};
  }

  std::vector<Entry> entries() const {
    const BlockShape block{policy_.block_threads, shared_bytes(policy_)};
    const BlockShape plain{block.threads, 16};
    Policy light = policy_;
    light.min_blocks = policy_.light_blocks;
    light.fit_blocks(device_, plain.shared_bytes);
    const std::uint32_t blocks =
        both_sparse() && !one_entry_ ? policy_.min_blocks : light.min_blocks;
    if (one_entry_) return {{"riffle_sparse_dot", "sparse_dot<Policy>", block, blocks}};
    const Entry classify{"riffle_product_classify", "classify_entries<Policy>", plain, 1, 1};
    if (policy_.method != Method::two_pass || !both_sparse()) {
      return {{"riffle_product_multiply", "multiply_groups<Policy, Groups::all>", block, blocks},
              classify};
    }
    return {{"riffle_product_multiply", "multiply_groups<Policy, Groups::first>", block, blocks},
            classify,
            {"riffle_product_multiply_light", "multiply_groups<Policy, Groups::second>", plain,
             light.min_blocks, 1}};
  }

  // Even one mask entry may be long enough to fill the device.
  std::uint32_t grid(Step step, std::int64_t rows) const {
    const std::uint32_t blocks =
        tiles_for(rows, policy_.block_threads * riffle_gpu::kClassifyRounds);
    if (step == kClassify) return blocks;
    const std::uint32_t resident = program_.resident_blocks(step);
    return one_entry_ ? std::clamp(tiles_for(rows, policy_.block_threads), 1U, resident) : resident;
  }

  const riffle_device_info& device_;
  riffle_product types_;
  riffle_algebra algebra_;
  bool one_entry_;
  Table table_;
  Policy policy_;
  Program program_;
};

}  // namespace

std::unique_ptr<plugin::Plan> make_product_plan(const Request& request) {
  return std::make_unique<ProductPlan>(request);
}

}  // namespace riffle::gpu
