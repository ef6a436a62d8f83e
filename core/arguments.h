// The checks on a call's buffers, made before anything is written.
#pragma once

#include <boost/container/small_vector.hpp>
#include <string>

#include "core/stream_state.h"
#include "riffle/buffer.h"

namespace riffle::detail {

// How an error names an argument: "count", or "input 2" for one of several.
struct ArgumentName {
  const char* role = "";
  int index = -1;

  std::string text() const;
};

class Arguments {
 public:
  explicit Arguments(const StreamState& stream) : stream_(stream) {}

  // Both refuse a buffer that is missing or on another device, and return its address.
  const void* read(const Buffer& buffer, ArgumentName name) { return add(buffer, name, false); }
  void* write(const Buffer& buffer, ArgumentName name) { return add(buffer, name, true); }

  // Refuses the call if anything written overlaps anything else.
  void check_overlap();
  // For a call that goes on to another plan: the buffers so far need no more checks.
  void forget() { ranges_.clear(); }

 private:
  struct Range {
    std::uintptr_t begin;
    std::uintptr_t end;
    ArgumentName name;
    bool written;
  };

  void* add(const Buffer& buffer, ArgumentName name, bool written);

  const StreamState& stream_;
  boost::container::small_vector<Range, 16> ranges_;
};

void expect_type(const Buffer& buffer, ArgumentName name, Type type);
// `rows` is the length of the first column of the buffer's table.
void expect_length(const Buffer& buffer, ArgumentName name, std::int64_t rows);
void expect_room(const Buffer& buffer, ArgumentName name, std::int64_t rows);
void expect_size(const Buffer& buffer, ArgumentName name, std::int64_t items);
void expect_scratch(const Buffer& scratch, std::size_t bytes);

}  // namespace riffle::detail
