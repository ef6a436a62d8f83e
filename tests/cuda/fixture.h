// What the tests that need the CUDA runtime share.
#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <functional>

#include "riffle/riffle.h"

namespace riffle::test {

class Cuda : public testing::Test {
 protected:
  // Only a machine with no GPU skips: where the runtime finds one, Riffle must too.
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess) GTEST_SKIP() << "no CUDA device";
    ASSERT_EQ(cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking), cudaSuccess);
  }
  void TearDown() override {
    if (native != nullptr) cudaStreamDestroy(native);
  }

  static Device device() {
    static const Device shared = Runtime().device("cuda");
    return shared;
  }

  cudaStream_t native = nullptr;
};

// What `calls` queue on a stream, captured after one warm run.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& calls) : stream_(stream) {
    calls();
    EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    calls();
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph_), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiate(&ready_, graph_, 0), cudaSuccess);
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    cudaGraphExecDestroy(ready_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { EXPECT_EQ(cudaGraphLaunch(ready_, stream_), cudaSuccess); }
  // The nodes that wait for no other.
  std::size_t roots() const {
    std::size_t count = 0;
    EXPECT_EQ(cudaGraphGetRootNodes(graph_, nullptr, &count), cudaSuccess);
    return count;
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t ready_ = nullptr;
};

}  // namespace riffle::test
