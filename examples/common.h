// What the picture examples share: reading and writing pictures with stb.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "errors.h"

// Only host code reads files, so the device pass can skip stb's implementation.
#ifndef __CUDA_ARCH__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_FAILURE_USERMSG
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

inline std::string deviceName() {
  int device;
  cudaDeviceProp properties;
  CHECK(cudaGetDevice(&device));
  CHECK(cudaGetDeviceProperties(&properties, device));
  return properties.name;
}

// Rows from top to bottom. A pixel is `channels` bytes: grey, grey and alpha, RGB or RGBA.
struct Picture {
  int width = 0, height = 0, channels = 0;
  std::vector<unsigned char> bytes;
};

// Small enough that an int can index every byte, here and in stb's PNG writer.
constexpr long long kMaxPictureBytes = 1 << 29;

inline Picture readPicture(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (!file) fail("cannot open " + path + ": " + std::strerror(errno));

  Picture picture;
  if (!stbi_info_from_file(file, &picture.width, &picture.height, &picture.channels))
    fail(path + " is not a JPEG or PNG picture, or is damaged or too large");
  if (1LL * picture.width * picture.height * picture.channels > kMaxPictureBytes)
    fail(path + " is too large: its pixels would take more than 512 MB");
  unsigned char* bytes =
      stbi_load_from_file(file, &picture.width, &picture.height, nullptr, picture.channels);
  if (!bytes) fail("cannot decode " + path + ": " + stbi_failure_reason());

  picture.bytes.assign(bytes, bytes + picture.width * picture.height * picture.channels);
  stbi_image_free(bytes);
  std::fclose(file);
  return picture;
}

inline void writePng(const std::string& path, const Picture& picture) {
  // stb's own file writer ignores failed writes.
  std::ofstream file(path, std::ios::binary);
  const auto append = [](void* stream, void* data, int size) {
    static_cast<std::ofstream*>(stream)->write(static_cast<char*>(data), size);
  };
  const bool encoded = file && stbi_write_png_to_func(append, &file, picture.width, picture.height,
                                                      picture.channels, picture.bytes.data(), 0);
  if (!encoded || !file.flush()) fail("cannot write " + path + ": " + std::strerror(errno));
}
