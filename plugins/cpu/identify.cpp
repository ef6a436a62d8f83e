#include "plugins/cpu/identify.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "core/operators/stored_types.h"
#include "plugins/cpu/built_in_ids.h"
#include "plugins/cpu/key_range.h"
#include "plugins/cpu/operator_text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/identify.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

// The compiler vectorises these loops, once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace riffle::cpu::HWY_NAMESPACE {
namespace {

using riffle_op::value_of;

template <class Key>
const Key* first_key(const IdRequest& request) {
  return static_cast<const Key*>(request.keys[0]);
}

template <class Key>
BadId own_ids(const IdRequest& request) {
  return riffle_cpu::write_ids(request, OwnId{}, first_key<Key>(request));
}

template <class Key>
BadId bit_fields(const IdRequest& request) {
  const BitField field{parameter<std::uint32_t>(request.parameters, 0),
                       parameter<std::uint32_t>(request.parameters, 1)};
  return riffle_cpu::write_ids(request, field, first_key<Key>(request));
}

template <class Key>
BadId hash_one_key(const IdRequest& request) {
  return riffle_cpu::write_ids(request, HashOfKey{request.buckets}, first_key<Key>(request));
}

// Mixes a column of scalars, or of records of `length` of them, into each row's state.
template <class Key>
void mix_column(const IdRequest& request, const void* column, std::size_t length,
                std::uint64_t* HWY_RESTRICT states) {
  const std::size_t rows = request.rows;
  const Key* const keys = static_cast<const Key*>(column) + request.first * length;
  if (length == 1) prefetch(keys, request.prefetch_bytes, rows * sizeof(Key));
  for (std::size_t field = 0; field < length; ++field) {
    for (std::size_t row = 0; row < rows; ++row) {
      states[row] = riffle_op::hash_step(states[row], value_of(keys[row * length + field]));
    }
  }
}

struct HashedKey {
  decltype(&mix_column<float>) mix;
  std::size_t length;
};

BadId hash_keys(const IdRequest& request, std::span<const HashedKey> keys) {
  const std::size_t rows = request.rows;
  const std::uint32_t buckets = request.buckets;
  alignas(kLineBytes) std::uint64_t states[kMaxTileRows];
  std::fill_n(states, rows, riffle_op::kHashSeed);
  for (std::size_t key = 0; key < keys.size(); ++key) {
    keys[key].mix(request, request.keys[key], keys[key].length, states);
  }
  std::uint32_t* const ids = request.ids;
  for (std::size_t row = 0; row < rows; ++row) {
    ids[row] = riffle_op::hash_bucket(states[row], buckets);
  }
  return {};
}

// `step` unless the key lies below the splitter, with no branch.
template <class Key>
HWY_INLINE std::uint32_t step_past(Key splitter, Key key, std::uint32_t step) {
  return step & (static_cast<std::uint32_t>(value_of(key) < value_of(splitter)) - 1);
}

// The prelude's count_not_above, whose loop no compiler vectorises, turned inside out: all rows
// take each step together. The first steps count evenly spaced splitters, which needs no gather.
template <class Key>
BadId search_splitters(const IdRequest& request) {
  constexpr std::uint32_t kCounted = 32;
  const auto* const sorted =
      std::bit_cast<const Key*>(static_cast<std::uintptr_t>(request.parameters[0]));
  const auto count = parameter<std::uint32_t>(request.parameters, 1);
  const std::size_t rows = request.rows;
  const Key* const keys = first_key<Key>(request) + request.first;
  std::uint32_t* HWY_RESTRICT const ids = request.ids;
  const std::uint32_t stride = count / kCounted + 1;
  std::fill_n(ids, rows, 0);
  for (std::uint32_t passed = 0; passed + stride <= count; passed += stride) {
    const Key splitter = sorted[passed + stride - 1];
    // The last stretch overlaps the one before it, so that all have the same length.
    const std::uint32_t step = std::min(stride, count + 1 - stride - passed);
    for (std::size_t row = 0; row < rows; ++row) {
      ids[row] += step_past(splitter, keys[row], step);
    }
  }
  for (std::uint32_t span = stride; span > 1; span -= span / 2) {
    const std::uint32_t step = span / 2;
    for (std::size_t row = 0; row < rows; ++row) {
      ids[row] += step_past(sorted[ids[row] + step - 1], keys[row], step);
    }
  }
  return {};
}

struct Versions {
  using Function = BadId (*)(const IdRequest&);

  Function ids = nullptr;
  Function bits = nullptr;
  Function hash;
  Function splitters;
  decltype(HashedKey::mix) mix;
};

Versions versions_for(std::uint32_t scalar) {
  return riffle::detail::with_stored_type(scalar, []<class Key>() {
    Versions versions{
        .hash = hash_one_key<Key>, .splitters = search_splitters<Key>, .mix = mix_column<Key>};
    if constexpr (std::is_integral_v<Key> || std::is_same_v<Key, riffle_op::Bool>) {
      versions.ids = own_ids<Key>;
      versions.bits = bit_fields<Key>;
    }
    return versions;
  });
}

}  // namespace

Identify choose_identify(std::uint32_t kind, std::span<const riffle_type> keys) {
  const Versions versions = versions_for(keys[0].scalar);
  if (kind == RIFFLE_OPERATOR_IDS) return versions.ids;
  if (kind == RIFFLE_OPERATOR_BITS) return versions.bits;
  if (kind == RIFFLE_OPERATOR_SPLITTERS) return versions.splitters;
  if (keys.size() == 1 && keys[0].length == 0) return versions.hash;
  std::vector<HashedKey> hashed;
  for (const riffle_type key : keys) {
    hashed.push_back({versions_for(key.scalar).mix, std::max<std::size_t>(key.length, 1)});
  }
  return [hashed](const IdRequest& request) { return hash_keys(request, hashed); };
}

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(choose_identify);

Identify identify_built_in(Simd simd, std::uint32_t kind, std::span<const riffle_type> keys) {
  return RIFFLE_FOR_SIMD(simd, choose_identify)(kind, keys);
}

Identify identify_for(const riffle_signature& signature, Simd simd, const riffle_cache& cache) {
  const std::uint32_t kind = signature.op->kind;
  if (kind >= RIFFLE_OPERATOR_IDS && kind <= RIFFLE_OPERATOR_SPLITTERS) {
    return identify_built_in(simd, kind, {signature.key_types, signature.key_count});
  }
  const auto library = std::make_shared<Library>(compile_bucket_function(*signature.op, cache));
  const auto identify = library->function<void (*)(const IdRequest&, BadId&)>("riffle_identify");
  return [library, identify](const IdRequest& request) {
    BadId bad;
    identify(request, bad);
    return bad;
  };
}

}  // namespace riffle::cpu
#endif
