// The caller's own loops, written once and run on any device. docs/loops.md has the rules.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "riffle/explain.h"
#include "riffle/schedule.h"
#include "riffle/stream.h"

namespace riffle {

namespace detail {
struct NestShape;
}

/// How often a loop runs: a constant, or the name of an integer argument. Below 1, it does not run.
struct Extent {
  Extent(std::integral auto count) : constant(static_cast<std::int64_t>(count)) {}
  Extent(const char* name) : argument(name) {}
  Extent(std::string name) : argument(std::move(name)) {}

  std::string argument;  ///< Empty for a constant.
  std::int64_t constant = 0;
  std::int64_t tile = 1;  ///< The value is divided by this, rounding up.
  std::string tile_loop;  ///< Set by `tile_of` alone.
};

/// The number of tiles of `size` that cover `whole`. The last may be ragged.
RIFFLE_API Extent tiles(Extent whole, std::int64_t size);
/// The items of the tile that an enclosing loop over `tiles` is at: its size, or fewer in the last.
RIFFLE_API Extent tile_of(std::string loop);

/// An uninitialised array that the loops inside another share: one for each iteration of that loop.
struct SharedArray {
  std::string name;
  Type type;
  std::vector<std::int64_t> shape;
};

/// `for (int64_t name = 0; name < extent; ++name)`, round either text or further loops.
struct Loop {
  /// `text` is C++ statements over the arguments, and the enclosing loops' indices and shared
  /// arrays. `continue` or `return` ends an iteration. It is trusted code.
  Loop(std::string index, Extent count, Schedule mapping, std::string text)
      : name(std::move(index)),
        extent(std::move(count)),
        schedule(mapping),
        body(std::move(text)) {}
  Loop(std::string index, Extent count, Schedule mapping, std::vector<Loop> loops,
       std::vector<SharedArray> arrays = {})
      : name(std::move(index)),
        extent(std::move(count)),
        schedule(mapping),
        inner(std::move(loops)),
        shared(std::move(arrays)) {}

  std::string name;
  Extent extent;
  Schedule schedule;
  std::string body;
  std::vector<Loop> inner;
  std::vector<SharedArray> shared;
};

/// A named kernel. It is immutable, cheap to copy, and compiled at its first use on a device.
class RIFFLE_API LoopNest {
 public:
  /// The config knows the nest by `name`. Bodies may use the structs and functions of
  /// `definitions`.
  LoopNest(std::string_view name, const Loop& outermost, std::string_view definitions = {});

  /// A copy in which the loops of this name have another schedule.
  [[nodiscard]] LoopNest with(std::string_view loop, const Schedule& schedule) const;

 private:
  friend struct detail::NestShape;
  std::shared_ptr<const detail::NestShape> shape_;
};

/// Marks a buffer that the bodies may write. It must not overlap another argument.
struct Writable {
  Buffer buffer;
};
inline Writable writable(Buffer buffer) { return {std::move(buffer)}; }

/// What a name stands for in the bodies: a number, or a pointer to a buffer's items.
struct LoopArgument {
  std::string_view name;
  /// A Type serves `explain` alone, in place of a writable buffer.
  std::variant<Value, Buffer, Writable, Type> value;
};

/// A call's arguments: `{{"n", n}, {"x", x}, {"y", writable(y)}}`, or a vector. It owns nothing.
class LoopArguments : public std::span<const LoopArgument> {
 public:
  LoopArguments() = default;
  LoopArguments(std::initializer_list<LoopArgument> list) : span(list.begin(), list.size()) {}
  LoopArguments(const std::vector<LoopArgument>& list) : span(list) {}
};

/// Binds the nest to the stream's device and runs it. What the device cannot run is refused before
/// anything launches. New values, extents and buffers compile nothing; new names and types do.
RIFFLE_API void parallel_for(const Stream& stream, const LoopNest& nest, LoopArguments arguments,
                             const Options& options = {});

/// Binds and compiles the nest as `parallel_for` does, and runs nothing. The policy starts with
/// each loop's schedule.
RIFFLE_API Explanation explain(const Device& device, const LoopNest& nest, LoopArguments arguments,
                               const Options& options = {});

}  // namespace riffle
