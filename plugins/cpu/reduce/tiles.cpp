#include "plugins/cpu/reduce/tiles.h"

#include <bit>
#include <cstring>

#include "plugins/cpu/operator_text.h"

namespace riffle::cpu {
namespace {

// A record is taken as it is.
Conversion conversion(const riffle_algebra& algebra, std::initializer_list<std::uint32_t> scalars,
                      Simd simd) {
  if (algebra.accumulator.length != 0) return {{RIFFLE_UINT8}, algebra.monoid, simd};
  return {scalars, algebra.monoid, simd};
}

}  // namespace

TileSteps::TileSteps(const riffle_signature& signature, const Policy& policy,
                     const riffle_cache& cache)
    : accumulator_bytes(riffle_type_bytes(signature.algebra->accumulator)),
      algebra_(*signature.algebra),
      to_output_(conversion(algebra_, {algebra_.accumulator.scalar, algebra_.output.scalar},
                            policy.simd)) {
  if (algebra_.monoid == RIFFLE_MONOID_TEXT || algebra_.term == RIFFLE_TERM_TEXT) {
    library_.emplace(compile_algebra(*signature.op, cache));
    library_->function<void (*)(FoldKernels&)>("riffle_fold_kernels")(folds);
    text_terms_ = library_->function<TextTerms>("riffle_terms");
    fold_rows_ = library_->function<FoldRows>("riffle_fold_rows");
  } else {
    const BuiltIn kernels = built_in(signature, policy.simd);
    folds = kernels.folds;
    multiply_ = kernels.multiply;
    fold_rows_ = kernels.fold_rows;
  }

  const auto add_key = [&](riffle_type key, riffle_type operand) {
    keys_.push_back({riffle_type_bytes(key),
                     conversion(algebra_, {key.scalar, operand.scalar, algebra_.accumulator.scalar},
                                policy.simd)});
  };
  if (algebra_.term == RIFFLE_TERM_PAIR) {
    add_key({RIFFLE_UINT8, 0}, {RIFFLE_UINT8, 0});
  } else if (algebra_.term == RIFFLE_TERM_VALUE) {
    add_key(signature.key_types[0], signature.key_types[0]);
    if (!keys_[0].to_accumulator.needed()) fold_rows_ = nullptr;  // There is nothing to fuse.
  } else if (algebra_.term != RIFFLE_TERM_TEXT) {
    for (const int key : {0, 1}) add_key(signature.key_types[key], algebra_.operands[key]);
  }
}

bool TileSteps::is_aligned(const void* accumulators) const {
  const std::size_t alignment = std::size_t{1} << std::countr_zero(accumulator_bytes | 16);
  return reinterpret_cast<std::uintptr_t>(accumulators) % alignment == 0;
}

const void* TileSteps::converted(const Key& key, const void* column, std::size_t first,
                                 std::size_t count, TileRoom& room) const {
  const void* const items = static_cast<const std::byte*>(column) + first * key.bytes;
  if (key.to_accumulator.needed()) {
    key.to_accumulator(items, count, &room);
    return &room;
  }
  return is_aligned(items) ? items : std::memcpy(&room, items, count * key.bytes);
}

const void* TileSteps::terms(const riffle_call& call, std::size_t first, std::size_t count,
                             TileRoom& room) const {
  TileRoom left;
  TileRoom right;
  switch (algebra_.term) {
    case RIFFLE_TERM_VALUE:
      return converted(keys_[0], call.keys[0], first, count, room);
    case RIFFLE_TERM_TEXT:
      text_terms_(call.parameters, call.keys, first, count, &room);
      return &room;
    case RIFFLE_TERM_PAIR:
      keys_[0].to_accumulator(std::memset(&left, 1, count), count, &room);
      return &room;
    default:
      multiply_(converted(keys_[0], call.keys[0], first, count, left),
                converted(keys_[1], call.keys[1], first, count, right), count, &room);
      return &room;
  }
}

void TileSteps::fold(const riffle_call& call, std::size_t first, std::size_t count,
                     void* total) const {
  if (fold_rows_ != nullptr) return fold_rows_(call.parameters, call.keys, first, count, total);
  TileRoom room;
  folds.fold(terms(call, first, count, room), count, total);
}

void TileSteps::finish(const void* accumulators, std::size_t count, void* output) const {
  if (to_output_.needed()) return to_output_(accumulators, count, output);
  std::memcpy(output, accumulators, count * accumulator_bytes);
}

}  // namespace riffle::cpu
