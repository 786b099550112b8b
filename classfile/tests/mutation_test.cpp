// A quick, seeded cousin of scripts/fuzz-class-files. A fault shows as a crash or a sanitizer's report.
#include <array>
#include <map>
#include <random>

#include "classfile/tests/exercise.h"
#include "classfile/tests/test_classes.h"

namespace minispot::test {
namespace {

constexpr std::array kOriginals = {"java/util/ArrayDeque$DeqIterator", "java/util/concurrent/FutureTask",
                                   "java/util/function/Predicate", "java/lang/Deprecated", "java/util/Collections$1"};
constexpr size_t kMajorVersionOffset = 7;
constexpr uint8_t kJava5 = 49;

std::vector<uint8_t> mutated(ByteSpan original, std::mt19937& random) {
  std::vector<uint8_t> bytes(original.begin(), original.end());
  if (random() % 4 == 0) bytes[kMajorVersionOffset] = kJava5;
  for (unsigned changes = 1 + random() % 3; changes > 0; changes--) {
    uint8_t& victim = bytes[random() % bytes.size()];
    victim = random() % 2 == 0 ? victim + random() % 5 - 2 : random();
  }
  if (random() % 16 == 0) bytes.resize(random() % bytes.size());
  bytes.shrink_to_fit();  // So that AddressSanitizer sees a read past the end.
  return bytes;
}

TEST_CASE("damaged class files are refused or accepted, and never crash") {
  constexpr int kMutantsPerClass = 2000;
  std::mt19937 random(1);
  std::map<Verdict, int> verdicts;
  for (const char* name : kOriginals) {
    const ByteSpan original = jdk_class(name);
    REQUIRE(exercise_class_file(original) == Verdict::Accepted);
    for (int i = 0; i < kMutantsPerClass; i++) verdicts[exercise_class_file(mutated(original, random))]++;
  }
  // The mutants reach every stage.
  CHECK(verdicts[Verdict::Malformed] > 1000);
  CHECK(verdicts[Verdict::Unverifiable] > 100);
  CHECK(verdicts[Verdict::Accepted] > 100);
}

}  // namespace
}  // namespace minispot::test
