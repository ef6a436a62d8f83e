// Statics outlive the runtime, the plugins' own statics and main. The exit must still be clean.
#include <iostream>
#include <vector>

#include "riffle/riffle.h"

namespace {

std::vector<riffle::Buffer> buffers;
std::vector<riffle::Stream> streams;
std::vector<riffle::Event> events;

}  // namespace

int main() try {
  const std::vector<riffle::Device> devices = riffle::Runtime().devices();
  for (const riffle::Device& device : devices) {
    const riffle::Stream stream = device.stream();
    const riffle::Buffer items = stream.upload(std::vector{5, -2, 7, 0, -9});
    const riffle::Selected negative = select(stream, items, riffle::Op("x < 0"));
    if (stream.read(negative.count) != 2) return 1;
    // This work is still queued at exit.
    buffers.push_back(select(stream, items, riffle::Op("x < 0")).columns.front());
    events.push_back(stream.record());
    streams.push_back(stream);
  }
  return devices.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
