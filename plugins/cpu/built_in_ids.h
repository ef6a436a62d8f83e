// The built-in bucket functions of one key, for write_ids. Having no instruction set of their own,
// they inline into a kernel of any.
#pragma once

#include <cstdint>

#include "core/operators/prelude.h"

namespace riffle::cpu {

struct OwnId {
  template <class Key>
  RIFFLE_INLINE auto operator()(Key key) const {
    return riffle_op::to_id(riffle_op::value_of(key));
  }
};

struct BitField {
  std::uint32_t first;
  std::uint32_t mask;

  template <class Key>
  RIFFLE_INLINE std::uint32_t operator()(Key key) const {
    return static_cast<std::uint32_t>(riffle_op::value_of(key) >> first) & mask;
  }
};

struct HashOfKey {
  std::uint32_t buckets;

  template <class Key>
  RIFFLE_INLINE std::uint32_t operator()(Key key) const {
    return riffle_op::hash_bucket(riffle_op::hash(riffle_op::value_of(key)), buckets);
  }
};

}  // namespace riffle::cpu
