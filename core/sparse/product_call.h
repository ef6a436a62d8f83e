// What sparse_dot and masked_product hand to a plugin.
#pragma once

#include "core/algebra/algebra.h"
#include "core/arguments.h"
#include "riffle/plugin_sparse.h"
#include "riffle/sparse.h"

namespace riffle::detail {

inline std::optional<Type> type_if_any(const Buffer& buffer) {
  return buffer ? std::optional(buffer.type()) : std::nullopt;
}

inline MatrixType type_of(const Matrix& matrix) {
  return {type_if_any(matrix.indices()), type_if_any(matrix.values())};
}

class ProductRecipe final : public Recipe {
 public:
  // It borrows the semiring. `given` is the type of the caller's output, if there is one.
  ProductRecipe(const ProductShape& product, const Semiring& semiring, std::optional<Type> given);

  void identify(FingerprintBuilder& fingerprint) const override;
  Work work(std::int64_t rows) const override { return algebra.work(primitive, rows); }
  void with_abi(const AbiUser& use) const override;

  ProductShape shape;
  Algebra algebra;
};

// Each step checks what it is given, and nothing is written before `run`.
class ProductCall {
 public:
  ProductCall(const Stream& stream, const ProductRecipe& recipe, const Matrix& a, const Matrix& b);

  riffle_matrix read(const Matrix& matrix, const char* role);
  // Refuses a buffer of another type, or with fewer items; unless `spare`, with more too.
  void* write(const Buffer& buffer, const char* role, Type type, std::int64_t items,
              bool spare = false);

  // May be called again, for another step.
  void run(const Options& options);

  Arguments arguments;
  riffle_product_call abi{};

 private:
  StreamState& stream_;
  const ProductRecipe& recipe_;
};

}  // namespace riffle::detail
