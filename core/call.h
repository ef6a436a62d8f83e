// One call of a primitive, from its arguments to the plugin.
#pragma once

#include "core/arguments.h"
#include "core/signature.h"

namespace riffle::detail {

// An output for each input column, of `rows` rows or else of that column's length.
std::vector<Buffer> allocate_like(const Stream& stream, Columns input,
                                  std::optional<std::int64_t> rows = std::nullopt);

// Each step checks what it is given, and nothing is written before `run`.
class Call {
 public:
  Call(const Stream& stream, Primitive primitive, Columns input, const Op& op, std::int64_t buckets,
       const Options& options);

  std::int64_t rows() const { return call_.rows; }

  // One output for each input column. With `whole`, each must hold every row.
  void set_outputs(Columns outputs, const char* role, bool whole);
  void set_rejected(Columns rejected);
  void set_indices(const Buffer& indices, const char* role, bool whole);
  void set_splitters(const Buffer& splitters);
  void set_sizes(const Buffer& sizes, const char* role, std::int64_t length);

  void run();

 private:
  void add_inputs(Columns columns, const char* role, std::int64_t length,
                  PerColumn<const void*>& addresses);
  bool may_fault() const;
  std::int64_t add_outputs(Columns outputs, const char* role, bool whole,
                           PerColumn<void*>& addresses);

  StreamState& stream_;
  const Op& op_;
  const Options& options_;
  Signature signature_;
  Arguments arguments_;
  riffle_call call_{};
  PerColumn<const void*> inputs_;
  PerColumn<const void*> keys_;
  PerColumn<void*> outputs_;
  PerColumn<void*> rejected_;
};

}  // namespace riffle::detail
