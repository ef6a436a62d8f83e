#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

#include "riffle/error.h"

namespace riffle::cli {

/// "PATH: PROBLEM"
Error file_error(const std::filesystem::path& path, std::string_view problem);

/// An open file or folder.
class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

/// Mapped memory. Its address is page-aligned and survives a move.
class Mapping {
 public:
  Mapping() = default;
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  /// The whole of a regular file, read-only.
  static Mapping read(const std::filesystem::path& path);
  /// A new file. Its blocks are reserved here, so that a full disk is an error and not a signal.
  static Mapping create(const std::filesystem::path& path, std::size_t size);
  /// Memory with no file.
  static Mapping anonymous(std::size_t size);

  std::span<std::byte> bytes() const { return bytes_; }
  std::string_view text() const {
    return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()};
  }

 private:
  Mapping(const std::filesystem::path& name, std::size_t size, int access, int flags, int file);

  std::span<std::byte> bytes_;
};

/// Makes the file faults that arrive as signals end the process with a message and status 1.
void report_file_signals();

}  // namespace riffle::cli
