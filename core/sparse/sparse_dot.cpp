#include "core/access.h"
#include "core/fail.h"
#include "core/sparse/product_call.h"

namespace riffle {
namespace {

using detail::Access;
using detail::ProductRecipe;

void run(const Stream& stream, const ProductRecipe& recipe, const Vector& a, const Vector& b,
         const SparseDot& output, const Options& options) {
  if (a.size() != b.size()) {
    detail::refuse("a has the size {} and b {}: a dot product needs one size", a.size(), b.size());
  }
  detail::ProductCall call(stream, recipe, Access::state(a), Access::state(b));
  call.abi.values = call.write(output.value, "the value", recipe.algebra.output, 1);
  call.abi.present =
      static_cast<std::uint8_t*>(call.write(output.present, "present", Scalar::boolean, 1));
  call.run(options);
}

}  // namespace

ProductShape shape_of(const Vector& a, const Vector& b) {
  return {detail::type_of(Access::state(a)), detail::type_of(Access::state(b)), std::nullopt, 1,
          std::min(a.entries(), b.entries())};
}

SparseDot sparse_dot(const Stream& stream, const Vector& a, const Vector& b,
                     const Semiring& semiring, const Options& options) {
  const ProductRecipe recipe(shape_of(a, b), semiring, std::nullopt);
  SparseDot output{stream.allocate(recipe.algebra.output, 1), stream.allocate<bool>(1)};
  run(stream, recipe, a, b, output, options);
  return output;
}

void sparse_dot_into(const Stream& stream, const Vector& a, const Vector& b,
                     const Semiring& semiring, const SparseDot& output, const Options& options) {
  run(stream, {shape_of(a, b), semiring, detail::type_if_any(output.value)}, a, b, output, options);
}

}  // namespace riffle
