#include <doctest/doctest.h>

#include "vm/flag_parser.h"
#include "vm/flag_values.h"
#include "vm/option_reader.h"

using namespace minispot;

namespace {

struct Settings {
  explicit Settings(const std::vector<std::string>& arguments) { read_vm_options(arguments, false, options, flags); }

  VmOptions options;
  Flags flags;
};

std::string error_of(FunctionRef<void()> action) {
  try {
    action();
  } catch (const OptionError& error) {
    return error.message;
  }
  return "";
}

std::string error_for(const std::string& argument) {
  return error_of([&] { Settings({argument}); });
}

}  // namespace

TEST_CASE("the last of two options wins, whatever their spelling") {
  const Settings settings({"-Xmx1G", "-XX:MaxHeapSize=64m", "-Xss2m", "-Xint", "-Da=1", "-Da=b=c", "-Dbare"});
  CHECK(settings.flags.MaxHeapSize == 64 * kMiB);
  CHECK(settings.flags.ThreadStackSize == 2048);
  CHECK_FALSE(settings.flags.UseCompiler);
  CHECK(*settings.options.find_property("a") == "b=c");
  CHECK(settings.options.find_property("bare")->empty());
}

TEST_CASE("module options become numbered properties") {
  const Settings settings({"--add-opens=a/b=c", "--add-opens=d/e=f"});
  CHECK(*settings.options.find_property("jdk.module.addopens.1") == "d/e=f");
}

TEST_CASE("a class's rule beats its package's, and the nearest package decides") {
  const AssertionOptions rules = Settings({"-ea:a.b.C", "-da:a.b...", "-ea:a...", "-ea:..."}).options.assertions;
  CHECK(rules.enabled_for("a/b/C", false));
  CHECK_FALSE(rules.enabled_for("a/b/c/D", false));
  CHECK(rules.enabled_for("a/x/D", false));
  CHECK(rules.enabled_for("Unnamed", false));
  CHECK_FALSE(rules.enabled_for("other/E", false));
  CHECK_FALSE(Settings({"-ea"}).options.assertions.enabled_for("java/lang/String", true));
}

TEST_CASE("bad options are named") {
  CHECK(error_for("-XX:+PrintCompilaton") ==
        "Unrecognized VM option 'PrintCompilaton'. Did you mean '(+/-)PrintCompilation'?");
  CHECK(error_for("-XX:MaxHeapSise=1g") ==
        "Unrecognized VM option 'MaxHeapSise=1g'. Did you mean 'MaxHeapSize=<value>'?");
  CHECK(error_for("--no-such-flag") == "Unrecognized option: --no-such-flag");
  CHECK(error_for("-XX:Inline=1") == "Improperly specified VM option 'Inline=1'; write -XX:+Inline or -XX:-Inline");
  CHECK(error_for("-XX:+MaxInlineSize") ==
        "Unexpected +/- setting in VM option 'MaxInlineSize'; write -XX:MaxInlineSize=VALUE");
  for (const char* bad : {"-Xmx12q", "-Xmx", "-Xmx99999999999t", "-Xss1.5m", "-Xss1k", "-XX:MaxInlineSize=-1",
                          "-XX:", "-XX:+UseG1GC=true"}) {
    CHECK_MESSAGE(!error_for(bad).empty(), bad);
  }
}

TEST_CASE("a number must be one, and within its flag's range, even if the flag changes nothing") {
  CHECK(Settings({"-Xmx0x40m"}).flags.MaxHeapSize == 64 * kMiB);
  CHECK(Settings({"-Xmaxf.35"}).flags.MaxHeapFreeRatio == 35);
  CHECK(Settings({"-XX:DefaultMaxRAMFraction=3"}).flags.MaxRAMFraction == 3);
  for (const char* good :
       {"-XX:MaxGCPauseMillis=0x20", "-XX:G1ConcMarkStepDurationMillis=2.5", "-XX:HeapDumpPath=2024/x",
        "-XX:ShenandoahGCMode=iu", "-XX:AllocatePrefetchDistance=-1", "-XX:ObjectAlignmentInBytes=16"}) {
    CHECK_MESSAGE(error_for(good).empty(), good);
  }
  for (const char* bad : {"-XX:MaxGCPauseMillis=200ms", "-XX:ObjectAlignmentInBytes=24", "-XX:MaxTenuringThreshold=99",
                          "-XX:NativeMemoryTracking=on", "-XX:CICompilerCount=0", "-XX:ReservedCodeCacheSize=3g",
                          "-Xminf1.2", "-Xmaxfhalf"}) {
    CHECK_MESSAGE(!error_for(bad).empty(), bad);
  }
  CHECK_FALSE(error_of([] { check_flags_agree(Settings({"-Xminf0.6", "-Xmaxf0.4"}).flags); }).empty());
}

TEST_CASE("HotSpot's tuning flags are accepted, and unknown ones on request") {
  CHECK(error_for("-XX:+UseG1GC").empty());
  CHECK(Settings({"-XX:+NoSuchFlag", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:-Inline"}).flags.Inline == false);
}
