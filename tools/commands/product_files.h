#pragma once

#include "riffle/sparse.h"
#include "tools/commands/commands.h"
#include "tools/mtx/file.h"
#include "tools/progress.h"

namespace riffle::cli {

/// The arguments of `masked_product`.
struct ProductArguments {
  Matrix a;
  Matrix b;
  Mask mask;
  Semiring semiring;
};

/// The files of `mxm`, or the one of `triangles`.
class ProductFiles {
 public:
  /// Refuses shapes that disagree, or whose empty rows would take far more memory than the entries.
  explicit ProductFiles(const Call& call);

  ProductArguments load(const Stream& stream, ProgressLine& progress) const;

 private:
  const Call& call_;
  std::vector<MtxFile> files_;  ///< A, B and the mask; or the graph.
};

}  // namespace riffle::cli
