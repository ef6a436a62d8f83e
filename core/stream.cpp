#include "riffle/stream.h"

#include "core/access.h"
#include "core/arguments.h"
#include "core/fail.h"
#include "core/memory.h"
#include "core/stream_state.h"

namespace riffle {

using detail::Access;
using detail::Arguments;
using detail::refuse;

namespace {

void copy_bytes(const detail::StreamState& stream, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (to == nullptr || from == nullptr) refuse("a copy of {} bytes has a null pointer", bytes);
  stream.device()->call(&riffle_plugin::copy, stream.native(), to, from, bytes);
}

}  // namespace

Device Stream::device() const { return Access::wrap<Device>(state_->device()); }

void* Stream::native() const { return state_->native(); }

Buffer Stream::allocate(Type type, std::int64_t count) const {
  auto memory = std::make_shared<detail::Memory>(state_->device(), state_->user(),
                                                 detail::checked_bytes(type, count));
  void* data = memory->data();
  return Access::buffer(std::move(memory), data, type, count);
}

void Stream::upload(const void* from, const Buffer& to) const {
  void* target = Arguments(*state_).write(to, {"the upload's target"});
  const auto lock = state_->lock();
  copy_bytes(*state_, target, from, to.bytes());
  state_->wait_until_idle();
}

void Stream::download(const Buffer& from, void* to) const {
  const void* source = Arguments(*state_).read(from, {"the download's source"});
  const auto lock = state_->lock();
  copy_bytes(*state_, to, source, from.bytes());
  state_->finish();
}

void Stream::copy(const Buffer& from, const Buffer& to) const {
  Arguments arguments(*state_);
  const void* source = arguments.read(from, {"the copy's source"});
  void* target = arguments.write(to, {"the copy's target"});
  detail::expect_type(to, {"the copy's target"}, from.type());
  if (to.size() != from.size()) {
    refuse("the copy's target has {} items, but its source has {}", to.size(), from.size());
  }
  arguments.check_overlap();
  const auto lock = state_->lock();
  copy_bytes(*state_, target, source, from.bytes());
}

void Stream::fill(const Buffer& to, std::uint8_t byte) const {
  void* target = Arguments(*state_).write(to, {"the fill's target"});
  const auto lock = state_->lock();
  state_->fill(target, byte, to.bytes());
}

void Stream::synchronize() const {
  const auto lock = state_->lock();
  state_->finish();
}

void Stream::expect_items(const Buffer& buffer, Type type, std::int64_t count) {
  const Type held = buffer.type();
  const bool as_bytes = held.is_record() || (held == Scalar::boolean && type == Scalar::uint8);
  if (as_bytes ? held.bytes() != type.bytes() : held != type) {
    refuse("a buffer of {} cannot be downloaded as {}: convert it with Buffer::as", held.name(),
           type.name());
  }
  if (buffer.size() != count) {
    refuse("the buffer has {} items, where {} was expected", buffer.size(), count);
  }
}

}  // namespace riffle
