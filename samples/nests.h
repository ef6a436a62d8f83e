// The loop nests that saxpy.cpp, stencil.cpp and transpose.cpp run. The benchmarks time the same.
#pragma once

#include <riffle/loops.h>

namespace riffle::samples {

// One loop, split over a GPU's blocks and threads, or over the CPU's cores.
inline LoopNest saxpy() {
  return {"saxpy", Loop("i", "n", GpuSchedule{.block_size = 256}, "y[i] = a * x[i] + y[i];")};
}

// Five points, on a plate of height x width inside a border. A block has the device's default size.
inline LoopNest stencil() {
  const Loop across("j", "width", GpuSchedule{Dimension::x}, R"(
      const int64_t pitch = width + 2;
      const int64_t at = (i + 1) * pitch + j + 1;
      to[at] = 0.25f * (from[at - pitch] + from[at - 1] + from[at + 1] + from[at + pitch]);)");
  return {"stencil", Loop("i", "height", GpuSchedule{Dimension::y}, {across})};
}

// Through tiles in shared memory, so that both reads and writes run along rows.
inline LoopNest transpose() {
  // 32 x 8 threads cover a tile. The barrier lets `store` read what other threads loaded.
  const Loop load("r", tile_of("ty"),
                  GpuSchedule{.dimension = Dimension::y, .block_size = 8, .nested_sync = true},
                  {Loop("c", tile_of("tx"), Scope::thread_x,
                        "tile[r][c] = in[(ty * 32 + r) * columns + tx * 32 + c];")});
  const Loop store("c", tile_of("tx"), GpuSchedule{Dimension::y, 8},
                   {Loop("r", tile_of("ty"), Scope::thread_x,
                         "out[(tx * 32 + c) * rows + ty * 32 + r] = tile[r][c];")});
  // A block for each tile. The spare column spreads a tile's columns over the memory's banks.
  const Loop across("tx", tiles("columns", 32), Scope::block_x, {load, store},
                    {{"tile", Scalar::float32, {32, 33}}});
  // Scope::block_y would stop at the grid's limit, and this does not.
  return {"transpose", Loop("ty", tiles("rows", 32), GpuSchedule{Dimension::y, 1}, {across})};
}

}  // namespace riffle::samples
