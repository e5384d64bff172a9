// What the machine offers this process.
#pragma once

#include <optional>
#include <string>

namespace tessera {

// The CPUs that the process may keep busy: its affinity mask, limited by its cgroup's quota.
int usableCpus();

// The tightest CPU quota, rounded up, on the cgroups that `membership` (the text of /proc/self/cgroup) names
// and on their ancestors, with the cgroup file systems mounted under `root`.
std::optional<int> cgroupCpuQuota(const std::string& membership, const std::string& root);

}  // namespace tessera
