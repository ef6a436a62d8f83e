// The core's way past the private parts of the public handles.
#pragma once

#include <utility>

#include "riffle/algebra.h"
#include "riffle/buckets.h"
#include "riffle/plugin_algebra.h"
#include "riffle/stream.h"

namespace riffle::detail {

struct Access {
  template <class Handle>
  static const auto& state(const Handle& handle) {
    return handle.state_;
  }
  template <class Handle, class State>
  static Handle wrap(std::shared_ptr<State> state) {
    return Handle(std::move(state));
  }

  template <class Handle, class... Parts>
  static Handle make(Parts&&... parts) {
    return Handle(std::forward<Parts>(parts)...);
  }

  static Memory& memory(const Buffer& buffer) { return *buffer.memory_; }
  static Buffer buffer(std::shared_ptr<Memory> memory, void* data, Type type, std::int64_t size) {
    Buffer buffer;
    buffer.memory_ = std::move(memory);
    buffer.data_ = data;
    buffer.type_ = type;
    buffer.size_ = size;
    return buffer;
  }

  static const OpShape& shape(const Op& op) { return *op.shape_; }
  static const std::vector<Value>& values(const Op& op) { return op.values_; }
  static const std::vector<Buffer>& keys(const Op& op) { return op.keys_; }
  static const Op& op(const Buckets& buckets) { return buckets.op_; }
  static const Buffer& splitters(const Buckets& buckets) { return buckets.splitters_; }
  static Op op(std::shared_ptr<const OpShape> shape, std::vector<Value> values) {
    Op op;
    op.shape_ = std::move(shape);
    op.values_ = std::move(values);
    return op;
  }

  // The semiring whose multiply gives its left operand. It is built in if the monoid is.
  static Semiring first_operand(const Monoid& add) {
    Semiring semiring(RIFFLE_MONOID_PLUS, RIFFLE_TERM_VALUE);
    semiring.add_ = add;
    return semiring;
  }
};

}  // namespace riffle::detail
