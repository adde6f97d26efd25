// The loader runs an object made by the C compiler, and refuses broken ones by name.

#include "cpu/loaded_object.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <iterator>

namespace heddle::cpu {
namespace {

std::string sampleObject() {
  std::ifstream file(SAMPLE_OBJECT, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(LoadedObject, RunsCodeThatUsesConstantsAndTheCLibrary) {
  std::string error;
  const auto object = LoadedObject::load(sampleObject(), error);
  ASSERT_TRUE(object) << error;
  using Real = double (*)(double);
  EXPECT_EQ(reinterpret_cast<std::size_t (*)(int)>(object->find("nameLength"))(2), 5);
  EXPECT_EQ(reinterpret_cast<Real>(object->find("scaledSine"))(1), 2.5 * std::sin(1.0));
  EXPECT_EQ(reinterpret_cast<Real (*)()>(object->find("addressOfCosine"))()(0), 1);
  EXPECT_EQ(object->find("kNames"), nullptr);
}

TEST(LoadedObject, NamesAnUnknownFunction) {
  std::string object = sampleObject();
  object.replace(object.rfind("strlen"), 6, "absent");
  std::string error;
  EXPECT_FALSE(LoadedObject::load(object, error));
  EXPECT_EQ(error, "the code needs the unknown function absent");
}

TEST(LoadedObject, RefusesEveryTruncation) {
  const std::string object = sampleObject();
  for (std::size_t bytes = 0; bytes < object.size(); bytes += 7) {
    std::string error;
    EXPECT_FALSE(LoadedObject::load(object.substr(0, bytes), error));
    EXPECT_NE(error, "");
  }
}

}  // namespace
}  // namespace heddle::cpu
