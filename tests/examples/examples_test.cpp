// Runs the built examples on pictures of every kind, and compares them with loops on the host.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

struct Picture {
  int width = 0, height = 0, channels = 0;
  std::vector<unsigned char> bytes;

  int at(int x, int y, int channel) const { return bytes[(y * width + x) * channels + channel]; }
  bool operator==(const Picture&) const = default;
};

Picture noise(int width, int height, int channels) {
  Picture picture{width, height, channels, std::vector<unsigned char>(width * height * channels)};
  std::mt19937 random(width);
  std::ranges::generate(picture.bytes, random);
  return picture;
}

Picture load(const char* path) {
  Picture picture;
  unsigned char* bytes = stbi_load(path, &picture.width, &picture.height, &picture.channels, 0);
  if (!bytes) return {};
  picture.bytes.assign(bytes, bytes + picture.width * picture.height * picture.channels);
  stbi_image_free(bytes);
  return picture;
}

void savePng(const char* path, const Picture& picture) {
  stbi_write_png(path, picture.width, picture.height, picture.channels, picture.bytes.data(), 0);
}

int blurred(const Picture& in, int x, int y, int channel) {
  int sum = 0, count = 0;
  for (int row = std::max(y - 4, 0); row <= std::min(y + 4, in.height - 1); ++row) {
    for (int column = std::max(x - 4, 0); column <= std::min(x + 4, in.width - 1); ++column) {
      sum += in.at(column, row, channel);
      ++count;
    }
  }
  return (sum + count / 2) / count;
}

// In 256ths, which floats hold exactly, so the example must match to the last bit.
int sharpened(const Picture& in, int x, int y, int channel) {
  constexpr int kGaussian[] = {1, 4, 6, 4, 1};
  int sum = 512 * in.at(x, y, channel) + 128;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      sum -= kGaussian[row] * kGaussian[column] *
             in.at(std::clamp(x + column - 2, 0, in.width - 1),
                   std::clamp(y + row - 2, 0, in.height - 1), channel);
    }
  }
  return std::clamp(sum / 256, 0, 255);
}

struct Example {
  std::string name;
  int (*reference)(const Picture&, int x, int y, int channel);
};

class Examples : public testing::TestWithParam<Example> {
 protected:
  void SetUp() override {
    std::string folder = fs::temp_directory_path() / "heddle examples XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    folder_ = folder;
    fs::current_path(folder_);
  }

  void TearDown() override {
    fs::current_path(folder_.parent_path());
    fs::remove_all(folder_);
  }

  // Runs the example and returns what it printed.
  static std::string run(const std::string& arguments, int expectedStatus) {
    const std::string command =
        "\"$EXAMPLES\"/" + GetParam().name + ".program " + arguments + " >log 2>&1";
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    std::ostringstream log;
    log << std::ifstream("log").rdbuf();
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == expectedStatus) << log.str();
    return log.str();
  }

  static void expectFiltered(const std::string& path) {
    const Picture in = load(path.c_str());
    ASSERT_FALSE(in.bytes.empty());
    Picture expected{in.width, in.height, in.channels};
    for (int y = 0; y < in.height; ++y)
      for (int x = 0; x < in.width; ++x)
        for (int channel = 0; channel < in.channels; ++channel)
          expected.bytes.push_back(GetParam().reference(in, x, y, channel));

    EXPECT_THAT(run("'" + path + "' out.png", 0), HasSubstr("The result is in out.png"));
    EXPECT_TRUE(load("out.png") == expected)
        << in.width << " x " << in.height << " x " << in.channels;
  }

 private:
  fs::path folder_;
};

TEST_P(Examples, FiltersPngsOfEverySizeAndColourType) {
  for (const Picture& picture :
       {noise(67, 45, 1), noise(3, 70, 2), noise(129, 33, 3), noise(32, 16, 4), noise(1, 1, 3)}) {
    savePng("in.png", picture);
    expectFiltered("in.png");
  }
}

TEST_P(Examples, FiltersAJpegWithASpaceInItsName) {
  stbi_write_jpg("my photo.jpg", 50, 37, 3, noise(50, 37, 3).bytes.data(), 90);
  expectFiltered("my photo.jpg");
}

TEST_P(Examples, ExplainsBadInputAndKeepsTheOldOutput) {
  std::ofstream("notes.txt") << "not a picture";
  savePng("cut.png", noise(40, 40, 3));
  fs::resize_file("cut.png", 200);
  const Picture old = noise(2, 2, 3);
  savePng("out.png", old);

  EXPECT_THAT(run("", 1), HasSubstr("expected two arguments"));
  EXPECT_THAT(run("absent.png out.png", 1), HasSubstr("cannot open absent.png"));
  EXPECT_THAT(run("notes.txt out.png", 1), HasSubstr("notes.txt is not a JPEG or PNG"));
  EXPECT_THAT(run("cut.png out.png", 1), HasSubstr("cannot decode cut.png"));
  EXPECT_TRUE(load("out.png") == old);
}

TEST_P(Examples, ReportsAnOutputItCannotWrite) {
  savePng("in.png", noise(8, 8, 3));
  EXPECT_THAT(run("in.png absent/out.png", 1), HasSubstr("cannot write absent/out.png"));
}

INSTANTIATE_TEST_SUITE_P(, Examples,
                         testing::Values(Example{"blur", blurred},
                                         Example{"convolution", sharpened}),
                         [](const auto& info) { return info.param.name; });

}  // namespace
