#include "robustness/isolation.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "base/sanitized.h"

namespace tessera::test {
namespace {

constexpr rlim_t kMemoryCap = rlim_t{512} << 20;
constexpr rlim_t kCpuSecondsCap = kSanitized ? 600 : 30;
// Only a deadlock should reach this, however busy the machine is.
constexpr unsigned kClockSecondsCap = kSanitized ? 1800 : 240;

void setCap(decltype(RLIMIT_CPU) resource, rlim_t value) {
    const rlimit limit{value, value + 1};
    EXPECT_EQ(setrlimit(resource, &limit), 0);
}

int failures() { return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count(); }

[[noreturn]] void runChild(const std::function<void()>& body) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(kClockSecondsCap);
    setCap(RLIMIT_CPU, kCpuSecondsCap);
    // A sanitizer maps terabytes for itself.
    if (!kSanitized) setCap(RLIMIT_DATA, kMemoryCap);
    setenv("TESSERA_THREADS", "3", 0);
    const int earlierFailures = failures();
    try {
        body();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    std::exit(failures() > earlierFailures ? 1 : 0);
}

}  // namespace

testing::AssertionResult passesInChild(const std::function<void()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) runChild(body);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) return testing::AssertionFailure() << "no child";
    if (WIFSIGNALED(status)) return testing::AssertionFailure() << strsignal(WTERMSIG(status));
    return testing::AssertionResult(WEXITSTATUS(status) == 0) << "exit status " << WEXITSTATUS(status);
}

void refuseSystemCall(int number, int error, unsigned bits) {
    std::array<sock_filter, 7> filter{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<unsigned>(number), 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args) + 2 * sizeof(uint64_t)),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog program{filter.size(), filter.data()};
    ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ASSERT_EQ(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program), 0);
}

void runOnStack(size_t bytes, const std::function<void()>& body) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    // A sanitizer's frames are many times larger.
    pthread_attr_setstacksize(&attributes, kSanitized ? bytes * 64 : bytes);
    const auto run = [](void* function) -> void* {
        (*static_cast<const std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_t thread;
    ASSERT_EQ(pthread_create(&thread, &attributes, run, const_cast<std::function<void()>*>(&body)), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

std::vector<std::string> workerFolders() {
    std::vector<std::string> folders;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        std::ifstream(task.path() / "comm") >> name;
        if (name == "tessera") folders.push_back(task.path());
    }
    return folders;
}

double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace tessera::test
