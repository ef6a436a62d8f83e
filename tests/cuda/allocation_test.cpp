// A warm parallel_for allocates nothing. The plugins take this program's operator new too.
#include <cstdlib>
#include <new>

#include "samples/nests.h"
#include "tests/cuda/fixture.h"

namespace {
thread_local int allocations = 0;
}

void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace riffle::test {
namespace {

TEST_F(Cuda, AWarmLoopAllocatesNothing) {
  const LoopNest transpose = samples::transpose();
  for (const Stream& stream : {device().stream(), Runtime().device("cpu").stream()}) {
    const Buffer in = stream.upload(std::vector<float>(10'000));
    const Buffer out = stream.allocate<float>(in.size());
    const auto allocations_of_call = [&](int rows) {
      const int before = allocations;
      parallel_for(stream, transpose,
                   {{"rows", rows}, {"columns", 100}, {"in", in}, {"out", writable(out)}});
      return allocations - before;
    };
    EXPECT_GT(allocations_of_call(100), 0);
    EXPECT_EQ(allocations_of_call(77), 0) << stream.device().info().id;
  }
}

}  // namespace
}  // namespace riffle::test
