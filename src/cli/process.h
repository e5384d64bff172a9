// Running a child so that, to whoever started this process, it is as if the child had been started instead.
#pragma once

#include <sys/types.h>

#include <functional>

namespace tessera::cli {

// The statuses with which env(1) and timeout(1) report their own failures.
constexpr int kLauncherFailed = 125, kCannotExecute = 126, kNotFound = 127;

struct Ending {
    int status = 0;
    int signal = 0;  // Non-zero if a signal ended the child.
};

// Passes on signals until the child ends. They stay blocked afterwards, so that none cuts short the clean-up.
// `command` ends with a null pointer. Threads that `started` makes have the signals blocked too.
// Throws std::system_error.
Ending runChild(char* const* command, const std::function<void(pid_t child)>& started);

// Ends this process in the same way.
[[noreturn]] void endAs(const Ending& ending);

}  // namespace tessera::cli
