#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/cpu.h"
#include "base/float_mode.h"
#include "base/settings.h"

namespace tessera {
namespace {

// Settings are read once, so each case needs a process of its own.
void printSettingsWith(const char* variable, const char* value) {
    for (const char* name : {"TESSERA_BACKEND", "TESSERA_ISA", "TESSERA_THREADS"}) unsetenv(name);
    setenv(variable, value, 1);
    std::fprintf(stderr, "%s", describe(settings()).c_str());
    std::exit(0);
}

TEST(SettingsDeathTest, TheEnvironmentOverrides) {
    const auto exited = testing::ExitedWithCode(0);
    EXPECT_EXIT(printSettingsWith("TESSERA_ISA", "portable"), exited, "^interpreter, portable, ");
    EXPECT_EXIT(printSettingsWith("TESSERA_BACKEND", "interpreter"), exited, "^interpreter, ");
    EXPECT_EXIT(printSettingsWith("TESSERA_THREADS", "7"), exited, "^[^\n]*, 7 threads$");
}

TEST(SettingsDeathTest, AnUnknownValueGetsOneLine) {
    const auto exited = testing::ExitedWithCode(0);
    EXPECT_EXIT(printSettingsWith("TESSERA_ISA", "sse\n9"), exited,
                "^tessera: ignoring TESSERA_ISA=sse\\?9: expected avx512, avx2 or portable\n[^\n]*$");
    EXPECT_EXIT(printSettingsWith("TESSERA_BACKEND", "llvm"), exited,
                "^tessera: ignoring TESSERA_BACKEND=llvm: expected jit");
    for (const char* count : {"0", "-1", "2x", "99999999999"})
        EXPECT_EXIT(printSettingsWith("TESSERA_THREADS", count), exited, "expected a number from 1 to 256");
}

TEST(CgroupQuota, IsTheTightestOfTheGroupAndItsAncestorsRoundedUp) {
    const std::string root = testing::TempDir() + "cgroups" + std::to_string(getpid());
    std::filesystem::create_directories(root + "/a/b");
    std::filesystem::create_directories(root + "/cpu/c");
    std::ofstream(root + "/a/b/cpu.max") << "max 100000\n";
    std::ofstream(root + "/a/cpu.max") << "250000 100000\n";
    std::ofstream(root + "/cpu/c/cpu.cfs_quota_us") << "50000\n";
    std::ofstream(root + "/cpu/c/cpu.cfs_period_us") << "100000\n";

    EXPECT_EQ(cgroupCpuQuota("0::/a/b\n", root), 3);
    EXPECT_EQ(cgroupCpuQuota("0::/\n", root), std::nullopt);
    EXPECT_EQ(cgroupCpuQuota("5:cpuset:/a\n4:cpu,cpuacct:/c\n", root), 1);
    std::filesystem::remove_all(root);
}

TEST(FloatMode, IsTheRenderersInsideAndTheCallersAfter) {
    volatile float tiny = 1e-38f;
    std::fesetround(FE_UPWARD);
    std::feclearexcept(FE_ALL_EXCEPT);
    {
        const ScopedFloatMode mode;
        tiny = tiny / 16;
    }
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(tiny, 0.f);
}

}  // namespace
}  // namespace tessera
