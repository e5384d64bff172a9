#include "base/cpu.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

namespace tessera {
namespace {

// Empty if the file cannot be read.
std::string readSmallFile(const std::string& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return {};
    std::array<char, 4096> text;
    const ssize_t size = read(file, text.data(), text.size());
    close(file);
    return {text.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

// `limit` is "QUOTA PERIOD". No limit is written as "max" or as -1.
std::optional<int> parseQuota(const std::string& limit) {
    long quota = 0;
    long period = 0;
    if (std::sscanf(limit.c_str(), "%ld %ld", &quota, &period) != 2 || quota <= 0 || period <= 0) return {};
    return static_cast<int>((quota + period - 1) / period);
}

std::optional<int> quotaOf(const std::string& folder, bool version2) {
    if (version2) return parseQuota(readSmallFile(folder + "/cpu.max"));
    return parseQuota(readSmallFile(folder + "/cpu.cfs_quota_us") + " " +
                      readSmallFile(folder + "/cpu.cfs_period_us"));
}

std::string_view takeUntil(std::string_view& text, char separator) {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

}  // namespace

std::optional<int> cgroupCpuQuota(const std::string& membership, const std::string& root) {
    std::optional<int> tightest;
    for (std::string_view lines = membership; !lines.empty();) {
        std::string_view path = takeUntil(lines, '\n');  // "ID:CONTROLLERS:PATH"
        takeUntil(path, ':');
        const std::string controllers(takeUntil(path, ':'));
        const bool version2 = controllers.empty();
        if (!version2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;

        const std::string mount = version2 ? root : root + "/cpu";
        for (;; path = path.substr(0, path.rfind('/'))) {
            if (const auto quota = quotaOf(mount + std::string(path), version2))
                tightest = std::min(*quota, tightest.value_or(*quota));
            if (!path.starts_with('/')) break;
        }
    }
    return tightest;
}

int usableCpus() {
    cpu_set_t allowed;
    const int cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? CPU_COUNT(&allowed)
                         : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
    const auto quota = cgroupCpuQuota(readSmallFile("/proc/self/cgroup"), "/sys/fs/cgroup");
    return std::max(1, std::min(cpus, quota.value_or(cpus)));
}

}  // namespace tessera
